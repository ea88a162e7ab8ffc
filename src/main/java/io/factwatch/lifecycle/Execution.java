package io.factwatch.lifecycle;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Verdict;
import io.factwatch.common.Launcher;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.store.Result;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** One execution of a job: what all its results share. */
public record Execution(
        JobKind kind,
        String runId,
        Instant now,
        @Nullable LocalDate day,
        @Nullable String slice,
        @Nullable Launcher launcher) {
    /** One that no launcher started. */
    public Execution(JobKind kind, String runId, Instant now, @Nullable LocalDate day, @Nullable String slice) {
        this(kind, runId, now, day, slice, null);
    }

    public LocalDate today(TableConfig table) {
        return LocalDate.ofInstant(now, table.policy().zone());
    }

    /** The last day that ended at least {@code lag} ago. */
    public LocalDate lastCompleteDay(TableConfig table, Duration lag) {
        return LocalDate.ofInstant(now.minus(lag), table.policy().zone()).minusDays(1);
    }

    public LocalDate target(TableConfig table, Duration lag) {
        return day != null ? day : lastCompleteDay(table, lag);
    }

    public Result result(TableConfig table, @Nullable Long version, ConfiguredCheck check, Verdict verdict) {
        CheckConfig config = check.config();
        return new Result(
                runId,
                now,
                Words.lowerCase(kind),
                table.key(),
                version,
                config.name(),
                config.type(),
                verdict.column(),
                verdict.segment(),
                verdict.day(),
                verdict.status(),
                verdict.severityOr(check.severity()),
                verdict.observed(),
                verdict.expected(),
                verdict.lowerBound(),
                verdict.upperBound(),
                verdict.rowsChecked(),
                verdict.message(),
                config.owner(),
                config.runbook(),
                verdict.details());
    }
}
