package io.factwatch.delta;

import io.factwatch.common.Json;
import io.factwatch.common.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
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

    /** Commits after {@code from} up to {@code to}, with no rewrite of old rows between them. */
    private record Span(long from, long to) {}

    private final SparkSession spark;
    private final Location table;
    private final Map<Long, RowCounts> rowCounts = new HashMap<>();
    private final NavigableMap<Long, Commit> entries = new TreeMap<>();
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
        return Optional.ofNullable(entries.get(wanted));
    }

    @Override
    public synchronized Optional<RowCounts> rowCounts(long wanted) {
        return Optional.ofNullable(rowCounts.get(wanted));
    }

    private void fetch(int limit) {
        List<Row> rows =
                spark.sql("DESCRIBE HISTORY " + table.sql() + " LIMIT " + limit).collectAsList();
        rows.stream().map(this::entry).forEach(entry -> entries.putIfAbsent(entry.version(), entry));
        exhausted = rows.size() < limit || limit == MOST_COMMITS;
    }

    private Commit entry(Row row) {
        String operation = Objects.requireNonNullElse(row.getAs("operation"), "unnamed");
        Object timestamp = row.getAs("timestamp");
        Instant time = timestamp instanceof java.sql.Timestamp legacy ? legacy.toInstant() : (Instant) timestamp;
        Map<String, String> metrics = map(row, "operationMetrics");
        RowEffect effect = RowEffect.of(operation, map(row, "operationParameters"), metrics);
        RowCounts.of(operation, effect, metrics).ifPresent(counts -> rowCounts.put(row.getAs("version"), counts));
        return new Commit(
                row.<Long>getAs("version"),
                time,
                operation,
                effect.changes(),
                !effect.removes(),
                effect.writes(),
                Json.digest(time.toEpochMilli(), operation),
                job(row.getAs("job")));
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

    /** The changes after {@code since}, by the files that each stretch of writes added. */
    synchronized Changes changesAfter(long since, AddedFiles files) {
        if (commit(since).isEmpty()) {
            return Operations.expired(since);
        }
        List<Span> spans = new ArrayList<>();
        boolean extendsSpan = false;
        Region removed = new Region();
        for (long next = since + 1; next <= version; next++) {
            Commit commit = entries.get(next);
            if (commit == null) {
                return Operations.expired(next);
            }
            if (Operations.KEEP_ROWS.contains(commit.operation())) {
                extendsSpan = false;
                continue;
            }
            if (!Operations.WRITE_ROWS.contains(commit.operation())) {
                return Operations.unknown(commit);
            }
            if (!commit.onlyAppends() && removed.isEmpty()) {
                // A deletion vector leaves the list of files as it was, so rows may have gone from anywhere.
                removed.add(Region.Box.unbounded(1));
            }
            if (!commit.changedData() && commit.operation().equals("MERGE")) {
                // It may have copied rows into new files all the same.
                extendsSpan = false;
                continue;
            }
            // Even a write that reports no rows has its files compared, which is cheap and needs no trust.
            if (commit.operation().equals("DELETE") && !extendsSpan) {
                continue;
            }
            long from = extendsSpan ? spans.remove(spans.size() - 1).from() : commit.version() - 1;
            spans.add(new Span(from, commit.version()));
            extendsSpan = true;
        }
        Region added = new Region();
        Set<String> newFiles = null;
        for (Span span : spans.size() > MOST_SPANS ? List.of(new Span(since, version)) : spans) {
            Set<String> paths = files.addTo(added, span.from(), span.to());
            // A later commit may have moved the rows into other files.
            newFiles = span.to() == version && spans.size() == 1 ? paths : null;
        }
        return new Changes.Known(since, added, removed, newFiles);
    }
}
