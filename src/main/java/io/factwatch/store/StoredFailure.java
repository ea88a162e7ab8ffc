package io.factwatch.store;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.Json;
import io.factwatch.common.Templates;
import io.factwatch.common.Times;
import io.factwatch.common.Words;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A failure or an error as a reader needs it: one row of the metrics table. */
public record StoredFailure(
        String table,
        String check,
        String type,
        @Nullable String column,
        @Nullable String segment,
        @Nullable LocalDate day,
        String status,
        String severity,
        @Nullable Double observed,
        @Nullable Double expected,
        @Nullable Instant runAt,
        @Nullable Instant openedAt,
        String message,
        @Nullable String owner,
        @Nullable String runbook,
        Map<String, String> details) {
    /** The select list that {@link #of(Row)} reads. */
    public static final String COLUMNS =
            "table_name, check_name, check_type, column_name, segment, unix_date(day), status, severity, "
                    + "observed, expected, unix_micros(run_at), unix_micros(opened_at), message, owner, runbook, to_json(details)";

    /** The most past failures that are read of those that one run of a check opened. */
    private static final int MOST_OF_A_RUN = 50;

    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    public static StoredFailure of(Row row) {
        Map<String, String> details = new TreeMap<>();
        if (!row.isNullAt(15)) {
            Json.read(row.getString(15), JsonNode.class)
                    .properties()
                    .forEach(entry ->
                            details.put(entry.getKey(), entry.getValue().asText()));
        }
        return new StoredFailure(
                row.getString(0),
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.isNullAt(5) ? null : LocalDate.ofEpochDay(row.getInt(5)),
                row.getString(6),
                row.getString(7),
                row.getAs(8),
                row.getAs(9),
                Times.instant(row.getLong(10)),
                row.isNullAt(11) ? null : Times.instant(row.getLong(11)),
                row.getString(12),
                row.getString(13),
                row.getString(14),
                details);
    }

    /** One row for each failure of these tables that ever alerted, with its diagnosis. */
    static List<StoredFailure> past(SparkSession spark, String metrics, Collection<String> tables) {
        String sql = Templates.fill(
                StoredFailure.class,
                "past_failures.sql",
                Map.of(
                        "columns",
                        COLUMNS,
                        "metrics",
                        metrics,
                        "tables",
                        Store.named(tables),
                        "most",
                        String.valueOf(MOST_OF_A_RUN)));
        return spark.sql(sql).collectAsList().stream().map(StoredFailure::of).toList();
    }

    /** A result that no run stored, and so none detected. */
    public static StoredFailure replayed(Result result) {
        return new StoredFailure(
                result.tableName(),
                result.checkName(),
                result.checkType(),
                result.columnName(),
                result.segment(),
                result.day(),
                Words.lowerCase(result.status()),
                Words.lowerCase(result.severity()),
                result.observed(),
                result.expected(),
                null,
                null,
                result.message(),
                result.owner(),
                result.runbook(),
                result.details());
    }

    /** Stays the same for as long as the failure is open, and after. */
    public String id() {
        return Json.digest(table, check, column, segment, day, openedAt).substring(0, 10);
    }

    /** The day that was judged, or the days that a failure of the whole table was traced to, if any. */
    public List<LocalDate> days() {
        if (day != null) {
            return List.of(day);
        }
        List<LocalDate> named = Stream.of("days_affected", "days", "by_day", "first_day", "last_day")
                .flatMap(key -> DAY.matcher(details.getOrDefault(key, "")).results())
                .map(MatchResult::group)
                .map(LocalDate::parse)
                .distinct()
                .sorted()
                .toList();
        // A restatement names only its first and last day, and counts them all.
        boolean unbroken = details.containsKey("first_day")
                && named.size() == 2
                && observed != null
                && observed == ChronoUnit.DAYS.between(named.get(0), named.get(1)) + 1;
        return unbroken ? named.get(0).datesUntil(named.get(1).plusDays(1)).toList() : named;
    }

    public Explanation explanation() {
        return Explanation.of(message, details);
    }
}
