package io.factwatch.grain;

import io.factwatch.common.Attempt;
import io.factwatch.common.Parallel;
import io.factwatch.delta.Snapshot;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Proves keys that lie all over a table from a {@link KeyIndex}, and keeps that up to date. The index only says where to
 * look: real keys decide every duplicate. Whatever goes wrong with it gives an empty answer, and the table is read.
 *
 * @param writes whether the job may change the index
 */
public record Indexer(KeyIndex.Storage storage, KeyIndex.Days days, boolean writes) {
    private static final int MOST_BATCHES = 400;
    private static final int MOST_BLOCKS =
            (int) (FingerprintFilter.MOST_FINGERPRINTS / DayPacker.FINGERPRINTS_PER_BLOCK);

    /** Fingerprints of rows that have gone stay until they take the index past 10 bytes a row. */
    private static final double MOST_ENTRIES_PER_ROW = 1.25;

    /**
     * Duplicates, and the index for the version in which they were found.
     *
     * @param daysRead on how many days real keys had to be read
     */
    record Outcome(Duplicates found, @Nullable KeyIndex index, int daysRead) {}

    /** The index, unless it is of other days or due to start afresh. The table is counted only if it {@code lostRows}. */
    Optional<KeyIndex> usable(@Nullable KeyIndex stored, Snapshot table, boolean lostRows) {
        return Optional.ofNullable(stored)
                .filter(index -> index.definition().equals(days.definition()))
                .filter(index -> !writes
                        || (index.batches().size() < MOST_BATCHES
                                && !(lostRows && index.entries() > MOST_ENTRIES_PER_ROW * table.count())));
    }

    /** Reads the key of every row. */
    Optional<KeyIndex> build(Dataset<Row> rows, DuplicateFinder finder) {
        if (!writes) {
            return Optional.empty();
        }
        return Attempt.of(() -> {
                    storage.clear();
                    return new KeyIndex(days.definition(), List.of(storage.add(blocks(rows, finder))), rows.count());
                })
                .value();
    }

    /** Proves all rows from an index that was just built of them, which spares reading their keys again. */
    Optional<Outcome> among(Dataset<Row> rows, KeyIndex index, DuplicateFinder finder) {
        return Attempt.of(() -> finder.amongPacked(rows, storage.read(index.batches()), index.entries()))
                .value()
                .filter(found -> found.rows() == index.entries())
                .map(found -> new Outcome(found, index, 0));
    }

    /** The fingerprints of new rows. They come to the driver, so this is empty if there are too many. */
    Optional<IndexProbe> load(Dataset<Row> added, DuplicateFinder finder) {
        return Attempt.of(() -> blocks(added, finder).limit(MOST_BLOCKS + 1).collectAsList())
                .value()
                .filter(blocks -> blocks.size() <= MOST_BLOCKS)
                .map(IndexProbe::of);
    }

    /** Finds at least the duplicates of a load's keys among {@code rows}. The index has to cover all other rows. */
    Optional<Outcome> touching(IndexProbe probe, Dataset<Row> rows, KeyIndex index, DuplicateFinder finder) {

        IndexProbe.Hits hits = Attempt.of(() -> probe.read(storage.read(index.batches())
                        .mapPartitions(probe, Encoders.BINARY())
                        .collectAsList()))
                .value()
                .filter(found -> found.entries() == index.entries())
                .orElse(null);
        if (hits == null) {
            return Optional.empty();
        }
        Supplier<Optional<KeyIndex>> adding = Parallel.start(() -> writes
                ? Attempt.of(() -> extended(index, probe, hits.indexed(), rows.sparkSession()))
                        .value()
                : Optional.empty());
        Duplicates found = hits.suspects().isEmpty()
                ? Duplicates.none(0)
                : finder.passing(
                        rows.where(days.select().apply(hits.days())),
                        FingerprintFilter.of(probe.fingerprints(), hits.suspects()::get),
                        2L * hits.suspects().cardinality() + index.entries() / 100);
        return Optional.of(new Outcome(
                found.of(probe.fingerprints().length),
                adding.get().orElse(null),
                hits.days().size()));
    }

    private KeyIndex extended(KeyIndex index, IndexProbe load, BitSet indexed, SparkSession spark) {
        int size = load.fingerprints().length;
        DayPacker.Packing packing = new DayPacker.Packing();
        for (int place = indexed.nextClearBit(0); place < size; place = indexed.nextClearBit(place + 1)) {
            packing.add(load.dayAt(place), load.fingerprints()[place]);
        }
        List<byte[]> blocks = List.copyOf(packing.finish());
        return blocks.isEmpty()
                ? index
                : index.with(
                        storage.add(
                                spark.createDataset(blocks, Encoders.BINARY()).coalesce(1)),
                        size - (long) indexed.cardinality());
    }

    private Dataset<byte[]> blocks(Dataset<Row> rows, DuplicateFinder finder) {
        return new DayPacker()
                .over(rows.select(days.number().as("day"), finder.fingerprint().as("fingerprint")));
    }
}
