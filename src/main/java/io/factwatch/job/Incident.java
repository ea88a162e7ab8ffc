package io.factwatch.job;

import io.factwatch.common.Words;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive failures of one check, or a fault that the business reported.
 *
 * @param check null if the business reported it and no check was named
 * @param days the days that were wrong
 * @param mark what somebody said of it; null until then
 */
public record Incident(
        String id,
        String table,
        @Nullable String check,
        Instant openedAt,
        @Nullable Instant closedAt,
        List<LocalDate> days,
        String message,
        @Nullable Mark mark,
        @Nullable String note) {
    /** What an incident turned out to be. */
    public enum Mark {
        REAL,
        FALSE_ALARM,
        /** Real, and the business found it before monitoring did. */
        BUSINESS_FIRST
    }

    /** The start of the id of an incident that the business reported. */
    static final String REPORTED = "b-";

    /** Whether the business reported it, and no check raised it. */
    public boolean wasReported() {
        return id.startsWith(REPORTED);
    }

    /** The table and check. */
    public String place() {
        return table + (check == null ? "" : " " + check);
    }

    /** The days of the data, when it was detected, and whether it is still open. */
    public String span() {
        return "data of " + days.get(0) + (days.size() == 1 ? "" : " to " + days.get(days.size() - 1)) + ", detected "
                + Words.minute(openedAt) + (closedAt == null ? ", open" : ", closed");
    }

    public String markInWords() {
        return mark == null ? "not marked" : Words.lowerCase(mark).replace('_', ' ');
    }

    /** The values under names like those of the metrics table. */
    public Map<String, @Nullable Object> columns() {
        Map<String, @Nullable Object> columns = new TreeMap<>(
                Map.of("id", id, "table_name", table, "opened_at", openedAt, "days", days, "message", message));
        columns.put("check_name", check);
        columns.put("closed_at", closedAt);
        columns.put("mark", mark == null ? null : Words.lowerCase(mark));
        columns.put("note", note);
        return columns;
    }
}
