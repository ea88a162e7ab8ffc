package io.factwatch.distribution;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.xxhash64;

import io.factwatch.common.Errors;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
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

/**
 * Summarizes columns by day and segment, from a sample of each large slice. Values are classified where they are read;
 * only counts are shuffled and collected.
 *
 * @param day gives each row's day, in days since 1970
 * @param segments the columns that split a day, if any
 * @param fields the columns to summarize, each of which {@link #supports} must accept
 * @param key the columns that tell rows apart; without them, the first columns of the table stand in
 * @param zone the time zone in which timestamps have their hour and day
 */
public record SummaryScan(Column day, List<Column> segments, List<Field> fields, List<Field> key, ZoneId zone) {
    /** The most that columns times segments may come to, which bounds what is stored. */
    public static final int MOST_SERIES = 5_000;

    private static final int MOST_IDENTITY_COLUMNS = 32;
    private static final int MERGING_TASKS = 2;

    /** So few rows are counted by a few tasks, whose counts need no merging before the driver. */
    private static final long FEW_ROWS = 4_000_000;

    private static final int FEW_TASKS = 4;
    /** A slice is counted in full only up to this size, which its counts can hold. */
    private static final long MOST_UNSAMPLED = 100_000_000;

    /** The summaries of each slice that has rows, and why some columns have none. */
    public record Result(Map<Slice, Map<Field, Summary>> summaries, Map<Field, String> failures) {}

    /** A slice's rows, and the value by which a query finds them. */
    private record Size(Object id, long rows) {}

    public static boolean supports(Field field) {
        return ValueReader.of(field).isPresent();
    }

    /** Summarizes rows whose number on each day is known, which saves counting them. There must be no segments. */
    public Result run(Dataset<Row> rows, Map<Integer, Long> rowsByDay) {
        if (!segments.isEmpty()) {
            throw new IllegalArgumentException("the rows of each day do not give those of its segments");
        }
        Map<Slice, Size> sizes = new HashMap<>();
        rowsByDay.forEach((number, count) -> sizes.put(new Slice(number, List.of()), new Size(number, count)));
        return run(rows, day, sizes, Sampling.forSeries(fields.size()));
    }

    public Result run(Dataset<Row> rows) {
        // As JSON, (NULL, 'a') and ('a', NULL) hash apart.
        Column id = xxhash64(
                day,
                to_json(array(Stream.concat(Stream.of(lit("")), segmentText()).toArray(Column[]::new))));
        Dataset<Row> counts = rows.groupBy(numbered(Stream.concat(Stream.of(day, id), segmentText())))
                .count();
        int mostSegments = Math.max(1, MOST_SERIES / Math.max(1, fields.size()));
        Column[] segmentColumns = IntStream.range(0, segments.size())
                .mapToObj(index -> counts.col("c" + (index + 2)))
                .toArray(Column[]::new);
        if (!segments.isEmpty() && counts.select(segmentColumns).distinct().count() > mostSegments) {
            throw new FactwatchException("with " + Words.count(fields.size(), "column") + ", `by` may give at most "
                    + Words.count(mostSegments, "segment") + ". Name fewer `columns`, or split by fewer values.");
        }
        Map<Slice, Size> sizes = new HashMap<>();
        for (Row row : counts.collectAsList()) {
            sizes.put(
                    new Slice(row.getInt(0), SliceCounter.segment(row, 2, segments.size())),
                    new Size(row.getLong(1), row.getLong(row.size() - 1)));
        }
        return run(rows, id, sizes, Sampling.forSeries(segments.isEmpty() ? fields.size() : MOST_SERIES));
    }

    private Result run(Dataset<Row> rows, Column id, Map<Slice, Size> sizes, Sampling sampling) {
        List<Field> identity = (key.isEmpty() ? Field.all(rows.schema()) : key)
                .stream()
                        .filter(SummaryScan::supports)
                        .limit(MOST_IDENTITY_COLUMNS)
                        .toList();
        try {
            return new Result(summarize(rows, id, sizes, sampling, fields, identity), Map.of());
        } catch (Exception failure) {
            Map<Field, String> failures = new LinkedHashMap<>();
            // Where the rows cannot be read at all, no column is to blame.
            if (faultIn(rows, List.of()).isEmpty()) {
                blame(
                        rows,
                        Stream.concat(fields.stream(), identity.stream())
                                .distinct()
                                .toList(),
                        failures);
            }
            if (failures.isEmpty()) {
                throw failure;
            }
            return new Result(
                    summarize(rows, id, sizes, sampling, without(fields, failures), without(identity, failures)),
                    failures);
        }
    }

    private Map<Slice, Map<Field, Summary>> summarize(
            Dataset<Row> rows,
            Column id,
            Map<Slice, Size> sizes,
            Sampling sampling,
            List<Field> read,
            List<Field> identity) {
        Column hash = xxhash64(Stream.concat(Stream.of(day), identity.stream().map(Field::column))
                .toArray(Column[]::new));
        Map<Object, Long> rowsById = new HashMap<>();
        sizes.values().forEach(size -> rowsById.put(size.id(), size.rows()));
        boolean few = sizes.values().stream().mapToLong(Size::rows).sum() <= FEW_ROWS;
        Map<Slice, SliceSummary> counted = count(rows.where(sampling.draws(hash, id, rowsById)), hash, read, few);

        List<Object> unfair = new ArrayList<>();
        sizes.forEach((slice, size) -> {
            SliceSummary sample = counted.getOrDefault(slice, new SliceSummary(slice, 0, 0, List.of()));
            if (size.rows() <= MOST_UNSAMPLED && !sampling.isFair(size.rows(), sample.rows(), sample.repeats())) {
                unfair.add(size.id());
            }
        });
        if (!unfair.isEmpty()) {
            counted.putAll(count(rows.where(id.isin(unfair.toArray())), hash, read, few));
        }

        Map<Slice, Map<Field, Summary>> summaries = new HashMap<>();
        counted.forEach((slice, summary) -> {
            Map<Field, Summary> byField = new LinkedHashMap<>();
            IntStream.range(0, read.size())
                    .forEach(index ->
                            byField.put(read.get(index), summary.columns().get(index)));
            summaries.put(slice, byField);
        });
        return summaries;
    }

    private Map<Slice, SliceSummary> count(Dataset<Row> rows, Column hash, List<Field> read, boolean few) {
        Stream<Column> columns = Stream.of(
                        Stream.of(day, hash), segmentText(), read.stream().map(SummaryScan::value))
                .flatMap(part -> part);
        List<ValueReader> readers = read.stream().map(SummaryScan::reader).toList();
        Dataset<Row> values = rows.select(numbered(columns));
        SliceCounter counter = new SliceCounter(segments.size(), readers, zone);
        // What reaches the driver must not grow with the number of files.
        Dataset<byte[]> counts = few
                ? values.coalesce(FEW_TASKS).mapPartitions(counter, Encoders.BINARY())
                : values.mapPartitions(counter, Encoders.BINARY())
                        .repartition(MERGING_TASKS)
                        .mapPartitions(new Merger(), Encoders.BINARY());
        return SliceSummary.merge(counts.collectAsList().iterator());
    }

    private record Merger() implements MapPartitionsFunction<byte[], byte[]> {
        @Override
        public Iterator<byte[]> call(Iterator<byte[]> parts) {
            return SliceSummary.merge(parts).values().stream()
                    .map(SliceSummary::toBytes)
                    .iterator();
        }
    }

    /** Halves the columns until each fault is pinned on one. */
    private void blame(Dataset<Row> rows, List<Field> suspects, Map<Field, String> failures) {
        Optional<String> fault = faultIn(rows, suspects);
        if (fault.isPresent() && suspects.size() == 1) {
            failures.put(suspects.get(0), fault.get());
        } else if (fault.isPresent() && !suspects.isEmpty()) {
            blame(rows, suspects.subList(0, suspects.size() / 2), failures);
            blame(rows, suspects.subList(suspects.size() / 2, suspects.size()), failures);
        }
    }

    private Optional<String> faultIn(Dataset<Row> rows, List<Field> suspects) {
        try {
            Stream<Column> values = suspects.stream().map(SummaryScan::value);
            rows.select(max(xxhash64(Stream.concat(Stream.of(day), values).toArray(Column[]::new))))
                    .collectAsList();
            return Optional.empty();
        } catch (Exception failure) {
            return Optional.of(Errors.describe(failure));
        }
    }

    private Stream<Column> segmentText() {
        return segments.stream().map(segment -> segment.cast("string"));
    }

    private static Column[] numbered(Stream<Column> columns) {
        Column[] named = columns.toArray(Column[]::new);
        Arrays.setAll(named, index -> named[index].as("c" + index));
        return named;
    }

    private static List<Field> without(List<Field> fields, Map<Field, String> failures) {
        return fields.stream().filter(field -> !failures.containsKey(field)).toList();
    }

    private static Column value(Field field) {
        return reader(field).select(field.column());
    }

    private static ValueReader reader(Field field) {
        return ValueReader.of(field)
                .orElseThrow(() -> new IllegalArgumentException(field.name() + " has a type that has no classes"));
    }
}
