package io.factwatch.job;

import io.factwatch.common.Sql;
import io.factwatch.common.UsageException;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a run or a scan. Start from {@link #all()}.
 *
 * @param tables keys from the config; empty for all
 * @param day the day to judge in place of the last complete one
 * @param slice a SQL condition for the rows whose keys are tested, in place of those added since the last run
 * @param runId null for a random one
 */
public record RunOptions(
        List<String> tables,
        @Nullable LocalDate day,
        @Nullable String slice,
        @Nullable String runId) {
    /** Spark may refuse to write much older dates, and one stray row must not cost a run its results. */
    static final int FIRST_YEAR = 1900;

    public RunOptions {
        if (slice != null && (slice.isBlank() || !Sql.isSelfContained(slice))) {
            throw new UsageException("The slice must be one SQL condition, with its quotes and brackets closed.");
        }
        if (day != null && (day.getYear() < FIRST_YEAR || day.getYear() > 9999)) {
            throw new UsageException("The day " + day + " is outside the years " + FIRST_YEAR + " to 9999.");
        }
    }

    public static RunOptions all() {
        return new RunOptions(List.of(), null, null, null);
    }

    public RunOptions withTables(String... keys) {
        return new RunOptions(List.of(keys), day, slice, runId);
    }

    public RunOptions withDay(LocalDate judged) {
        return new RunOptions(tables, judged, slice, runId);
    }

    public RunOptions withSlice(String condition) {
        return new RunOptions(tables, day, condition, runId);
    }

    public RunOptions withRunId(String id) {
        return new RunOptions(tables, day, slice, id);
    }
}
