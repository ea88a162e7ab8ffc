package io.factwatch.delta;

import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Changes through SQL alone: DESCRIBE HISTORY, and the files of two versions. It works where the log is hidden. */
final class SqlTimeline implements Timeline {
    private static final int FIRST_PAGE = 16;
    private static final int MOST_COMMITS = 100_000;
    private static final int MOST_SPANS = 4;
    private static final List<String> ROW_METRICS = List.of(
            "numOutputRows",
            "numDeletedRows",
            "numUpdatedRows",
            "numTargetRowsDeleted",
            "numTargetRowsUpdated",
            "numTargetRowsInserted",
            "numRemovedFiles",
            "numRestoredFiles",
            "numDeletionVectorsAdded");

    private record Entry(Commit commit, boolean onlyAppends) {}

    /** Commits after {@code from} up to {@code to}, with no rewrite of old rows between them. */
    private record Span(long from, long to) {}

    private final SparkSession spark;
    private final Location table;
    private final NavigableMap<Long, Entry> entries = new TreeMap<>();
    private final long version;
    private boolean exhausted;

    SqlTimeline(SparkSession spark, Location table, @Nullable Long pinned) {
        this.spark = spark;
        this.table = table;
        fetch(FIRST_PAGE);
        version = pinned != null ? pinned : entries.lastKey();
    }

    @Override
    public long version() {
        return version;
    }

    @Override
    public synchronized Optional<Commit> commit(long wanted) {
        while (wanted < entries.firstKey() && !exhausted) {
            fetch((int) Math.min(MOST_COMMITS, Math.max(entries.size() * 8L, entries.lastKey() - wanted + FIRST_PAGE)));
        }
        return Optional.ofNullable(entries.get(wanted)).map(Entry::commit);
    }

    private void fetch(int limit) {
        List<Row> rows =
                spark.sql("DESCRIBE HISTORY " + table.sql() + " LIMIT " + limit).collectAsList();
        rows.stream()
                .map(SqlTimeline::entry)
                .forEach(entry -> entries.putIfAbsent(entry.commit().version(), entry));
        exhausted = rows.size() < limit || limit == MOST_COMMITS;
    }

    private static Entry entry(Row row) {
        String operation = Objects.requireNonNullElse(row.getAs("operation"), "unnamed");
        Map<String, String> parameters = map(row, "operationParameters");
        Map<String, String> metrics = map(row, "operationMetrics");
        Object timestamp = row.getAs("timestamp");
        Instant time = timestamp instanceof java.sql.Timestamp legacy ? legacy.toInstant() : (Instant) timestamp;
        boolean onlyAppends = operation.equals("COPY INTO")
                || "Append".equalsIgnoreCase(parameters.getOrDefault("mode", parameters.get("outputMode")));
        List<String> counted =
                ROW_METRICS.stream().map(metrics::get).filter(Objects::nonNull).toList();
        boolean wroteNothing = !counted.isEmpty()
                && counted.stream().allMatch("0"::equals)
                && (onlyAppends || Set.of("MERGE", "UPDATE", "DELETE").contains(operation));
        boolean changedData = !Operations.KEEP_ROWS.contains(operation)
                && !Operations.ALTER_COLUMNS.contains(operation)
                && !wroteNothing;
        String identity = Json.digest(time.toEpochMilli(), operation);
        return new Entry(
                new Commit(row.<Long>getAs("version"), time, operation, changedData, identity, job(row.getAs("job"))),
                onlyAppends);
    }

    private static @Nullable String job(@Nullable Row job) {
        return job == null
                ? null
                : Optional.<String>ofNullable(job.getAs("jobName")).orElse(job.getAs("jobId"));
    }

    private static Map<String, String> map(Row row, String column) {
        int index = row.fieldIndex(column);
        return row.isNullAt(index) ? Map.of() : row.getJavaMap(index);
    }

    @Override
    public synchronized Changes changesAfter(long since, List<Field> fields) {
        if (commit(since).isEmpty()) {
            return Operations.expired(since);
        }
        List<Span> spans = new ArrayList<>();
        boolean extendsSpan = false;
        Region removed = new Region();
        for (Entry entry : entries.subMap(since, false, version, true).values()) {
            Commit commit = entry.commit();
            if (Operations.KEEP_ROWS.contains(commit.operation())) {
                extendsSpan = false;
                continue;
            }
            if (!Operations.WRITE_ROWS.contains(commit.operation())) {
                return Operations.unknown(commit);
            }
            if (!entry.onlyAppends() && removed.isEmpty()) {
                // A deletion vector leaves the list of files as it was, so rows may have gone from anywhere.
                removed.add(Region.Box.unbounded(1));
            }
            if (commit.operation().equals("DELETE") && !extendsSpan) {
                continue;
            }
            long from = extendsSpan ? spans.remove(spans.size() - 1).from() : commit.version() - 1;
            spans.add(new Span(from, commit.version()));
            extendsSpan = true;
        }
        Region added = new Region();
        for (Span span : spans.size() > MOST_SPANS ? List.of(new Span(since, version)) : spans) {
            AddedFiles files =
                    new AddedFiles(Snapshot.read(spark, table, span.from()), Snapshot.read(spark, table, span.to()));
            files.boxes(fields).forEach(added::add);
        }
        return new Changes.Known(since, added, removed);
    }
}
