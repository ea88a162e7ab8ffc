package io.factwatch.grain;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.xxhash64;

import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.ValueKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Finds exactly the duplicated keys among some rows. */
public final class DuplicateFinder {
    /** Below this many rows, finding out whether they are in order costs more than shuffling them. */
    private static final long WORTH_ORDERING = 5_000_000;

    private static final int MOST_RANGES = 100_000;

    /** The most rows that {@link #inOneTask} is meant for. */
    static final long ONE_TASK_ROWS = 1_500_000;

    private final Key key;
    private final Column fingerprint;
    private final int mostSamples;
    private final List<ValueKind> kinds;

    public DuplicateFinder(Key key, int mostSamples) {
        this(
                key,
                key.isHashable()
                        ? key.fingerprint()
                        : xxhash64(struct(parts(key)).cast("string")),
                mostSamples);
    }

    /** Any fingerprint that is equal for equal keys gives the same answer; a weak one only takes longer. */
    DuplicateFinder(Key key, Column fingerprint, int mostSamples) {
        this.key = key;
        this.fingerprint = fingerprint;
        this.mostSamples = mostSamples;
        this.kinds = key.fields().stream().map(Field::kind).toList();
    }

    /**
     * Reads the key columns once and shuffles 8 bytes a row, a bit where a dense number tells the rows apart, or nothing where they lie in key order. It reads them
     * again only if a fingerprint repeats.
     *
     * @param expectedRows sizes the shuffle, and may be off by a few times
     */
    public Duplicates among(Dataset<Row> rows, long expectedRows) {
        return among(rows, expectedRows, true);
    }

    /** For rows among which some are known to be out of key order. */
    Duplicates amongUnordered(Dataset<Row> rows, long expectedRows) {
        return among(rows, expectedRows, false);
    }

    private Duplicates among(Dataset<Row> rows, long expectedRows, boolean mayBeOrdered) {
        return Ordinal.of(key)
                .filter(unused -> expectedRows >= WORTH_ORDERING)
                .flatMap(ordinal -> {
                    List<Long> head = ordinal.head(rows);
                    if (mayBeOrdered && ordinal.seemsToOrder(rows, head)) {
                        return Optional.of(amongOrdered(rows, ordinal, expectedRows));
                    }
                    return ordinal.seemsDense(head, expectedRows)
                            ? amongDense(rows, ordinal.leadAlone(), expectedRows)
                            : Optional.empty();
                })
                .orElseGet(() -> find(rows, Layout.forRows(expectedRows), FingerprintFilter.everything()));
    }

    /** Empty if the numbers lie too far apart, or repeat too often. */
    Optional<Duplicates> amongDense(Dataset<Row> rows, Ordinal number, long expectedRows) {
        FingerprintProbe.Candidates repeats = FingerprintProbe.Candidates.read(Layout.forRows(expectedRows / Long.BYTES)
                .shuffle(new NumberBitmaps.Packer().over(number.valuesOf(rows)))
                .mapPartitions(new NumberBitmaps.Merger(), Encoders.BINARY())
                .collectAsList());
        List<KeyRange> contested = repeats.fingerprints().stream()
                .distinct()
                .sorted()
                .map(value -> new KeyRange(value, value, 2, false))
                .toList();
        return repeats.complete() && contested.size() <= NumberBitmaps.MOST_REPEATS
                ? Optional.of(within(contested, rows, number, expectedRows).of(repeats.rows()))
                : Optional.empty();
    }

    /** For a few files, which one task reads and compares sooner than a shuffle would. */
    Duplicates inOneTask(Dataset<Row> rows) {
        if (!key.isHashable()) {
            return groupAll(rows);
        }
        FingerprintPacker packer = new FingerprintPacker(Layout.forRows(0), FingerprintFilter.everything());
        return settle(
                rows,
                Layout.forRows(ONE_TASK_ROWS),
                packer.filter(),
                probe(packer.over(fingerprints(rows)).coalesce(1), packer.layout()));
    }

    /** Exact in any order, and quick in key order. */
    Duplicates amongOrdered(Dataset<Row> rows, Ordinal ordinal, long expectedRows) {
        KeyRangeFinder finder = new KeyRangeFinder(Layout.forRows(expectedRows).shareOf(MOST_RANGES));
        List<KeyRange> ranges =
                KeyRange.read(finder.over(ordinal.valuesOf(rows)).collectAsList());
        return within(KeyRange.contested(ranges), rows, ordinal, expectedRows)
                .of(ranges.stream().mapToLong(KeyRange::rows).sum());
    }

    private Duplicates within(List<KeyRange> contested, Dataset<Row> rows, Ordinal ordinal, long expectedRows) {
        if (contested.isEmpty()) {
            return Duplicates.none(0);
        }
        Dataset<Row> suspects = rows.where(ordinal.covering(rows, contested));
        boolean few = contested.stream().mapToLong(KeyRange::rows).sum() < WORTH_ORDERING && KeyParts.areExact(key);
        Layout layout = Layout.forRows(expectedRows);
        return few
                ? countKeys(suspects, layout, FingerprintFilter.everything())
                : find(suspects, layout, FingerprintFilter.everything());
    }

    /**
     * Finds at least the duplicated keys that occur in {@code slice}, a part of {@code rows}, with all their copies. Only
     * rows whose fingerprint may be in the slice are shuffled.
     */
    public Duplicates touching(Dataset<Row> slice, Dataset<Row> rows, long expectedRows) {
        long sliceRows = slice.count();
        if (sliceRows == 0) {
            return Duplicates.none(0);
        }
        if (sliceRows > FingerprintFilter.MOST_FINGERPRINTS || !key.isHashable()) {
            return among(rows, expectedRows);
        }
        FingerprintFilter filter = FingerprintFilter.of(fingerprints(slice), sliceRows);
        return passing(rows, filter, sliceRows + expectedRows / 100).of(sliceRows);
    }

    /** At least the duplicated keys whose fingerprints pass a filter, as about {@code expectedRows} do. */
    Duplicates passing(Dataset<Row> rows, FingerprintFilter filter, long expectedRows) {
        return find(rows, Layout.forRows(expectedRows), filter);
    }

    /** For rows whose fingerprints are at hand in the blocks of a {@link DayPacker}. */
    Duplicates amongPacked(Dataset<Row> rows, Dataset<byte[]> packed, long expectedRows) {
        FingerprintPacker packer = new FingerprintPacker(Layout.forRows(expectedRows), FingerprintFilter.everything());
        MapPartitionsFunction<byte[], byte[]> repack = blocks -> packer.read(DayPacker.unpacking(blocks));
        return find(rows, packer, packed.mapPartitions(repack, Encoders.BINARY()));
    }

    Column fingerprint() {
        return fingerprint;
    }

    private Duplicates find(Dataset<Row> rows, Layout layout, FingerprintFilter filter) {
        if (!key.isHashable()) {
            return groupAll(rows);
        }
        FingerprintPacker packer = new FingerprintPacker(layout, filter);
        return find(rows, packer, packer.over(fingerprints(rows)));
    }

    private Duplicates find(Dataset<Row> rows, FingerprintPacker packer, Dataset<byte[]> blocks) {
        return settle(
                rows, packer.layout(), packer.filter(), probe(packer.layout().shuffle(blocks), packer.layout()));
    }

    private static FingerprintProbe.Candidates probe(Dataset<byte[]> blocksByBucket, Layout layout) {
        return FingerprintProbe.Candidates.read(blocksByBucket
                .mapPartitions(new FingerprintProbe(layout.shareOf(Duplicates.MOST_LISTED)), Encoders.BINARY())
                .collectAsList());
    }

    private Duplicates settle(
            Dataset<Row> rows, Layout layout, FingerprintFilter filter, FingerprintProbe.Candidates candidates) {
        if (!candidates.complete()) {
            return KeyParts.areExact(key) ? countKeys(rows, layout, filter) : groupAll(rows);
        }
        return candidates.fingerprints().isEmpty() ? Duplicates.none(candidates.rows()) : confirm(rows, candidates);
    }

    private Dataset<Long> fingerprints(Dataset<Row> rows) {
        return rows.select(fingerprint.as("value")).as(Encoders.LONG());
    }

    /** Groups only the rows that have a candidate's fingerprint. */
    private Duplicates confirm(Dataset<Row> rows, FingerprintProbe.Candidates candidates) {
        Dataset<Long> wanted = rows.sparkSession().createDataset(candidates.fingerprints(), Encoders.LONG());
        Dataset<Row> suspects =
                keyed(rows).join(broadcast(wanted), col("fingerprint").equalTo(col("value")), "left_semi");
        List<Row> duplicated = duplicated(suspects).collectAsList();
        return Duplicates.sum(
                Stream.concat(
                                Stream.of(Duplicates.none(candidates.rows())),
                                duplicated.stream().map(this::oneKey))
                        .toList(),
                mostSamples);
    }

    /** With too many candidates to confirm, the real keys are packed and shuffled instead. */
    private Duplicates countKeys(Dataset<Row> rows, Layout layout, FingerprintFilter filter) {
        Dataset<byte[]> blocks =
                new KeyPacker(layout, filter, kinds).over(keyed(rows).select(withCarriers(col("fingerprint"))));
        List<String> reports = layout.shuffle(blocks)
                .mapPartitions(
                        new KeyTally(kinds, layout.shareOf(Duplicates.MOST_LISTED), layout.shareOf(mostSamples)),
                        Encoders.STRING())
                .collectAsList();
        return Duplicates.sum(
                reports.stream()
                        .map(report -> Json.read(report, Duplicates.class))
                        .toList(),
                mostSamples);
    }

    /** Plain GROUP BY, for keys whose equality only Spark knows. */
    private Duplicates groupAll(Dataset<Row> rows) {
        Row totals = grouped(keyed(rows))
                .agg(
                        coalesce(functions.sum("copies"), lit(0L)),
                        functions.count(lit(1)),
                        count_if(col("copies").gt(1)))
                .collectAsList()
                .get(0);
        long keys = totals.getLong(2);
        if (keys == 0) {
            return Duplicates.none(totals.getLong(0));
        }
        boolean listed = keys <= Duplicates.MOST_LISTED;
        List<Row> top = duplicated(keyed(rows))
                .orderBy(col("copies").desc())
                .limit(listed ? (int) keys : mostSamples)
                .collectAsList();
        Duplicates found = Duplicates.sum(top.stream().map(this::oneKey).toList(), mostSamples);
        return new Duplicates(
                totals.getLong(0),
                keys,
                totals.getLong(0) - totals.getLong(1),
                listed ? found.copies() : null,
                found.samples());
    }

    /** Only our own column names go on from here, so the table's cannot clash with them. */
    private Dataset<Row> keyed(Dataset<Row> rows) {
        return rows.select(Stream.concat(Stream.of(fingerprint.as("fingerprint")), Arrays.stream(parts(key)))
                .toArray(Column[]::new));
    }

    private static Column[] parts(Key key) {
        return IntStream.range(0, key.fields().size())
                .mapToObj(part -> key.fields().get(part).column().as("part" + part))
                .toArray(Column[]::new);
    }

    private Dataset<Row> grouped(Dataset<Row> keyed) {
        return keyed.groupBy(IntStream.range(0, kinds.size())
                        .mapToObj(part -> col("part" + part))
                        .toArray(Column[]::new))
                .agg(
                        functions.min("fingerprint").as("fingerprint"),
                        functions.count(lit(1)).as("copies"));
    }

    private Dataset<Row> duplicated(Dataset<Row> keyed) {
        return grouped(keyed).where(col("copies").gt(1)).select(withCarriers(col("fingerprint"), col("copies")));
    }

    private Column[] withCarriers(Column... leading) {
        Stream<Column> carriers = IntStream.range(0, kinds.size())
                .mapToObj(part ->
                        KeyParts.carrier(kinds.get(part), col("part" + part)).as("carrier" + part));
        return Stream.concat(Arrays.stream(leading), carriers).toArray(Column[]::new);
    }

    private Duplicates oneKey(Row row) {
        List<@Nullable String> values = new ArrayList<>();
        for (int part = 0; part < kinds.size(); part++) {
            values.add(KeyParts.show(kinds.get(part), row.get(part + 2)));
        }
        long copies = row.getLong(1);
        return new Duplicates(
                0, 1, copies - 1, Map.of(row.getLong(0), copies), List.of(new Duplicates.Sample(values, copies)));
    }
}
