package io.factwatch.testing;

import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Verdict;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import io.factwatch.store.Result;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Results as a run would give them, for tests that need no Spark. */
public final class Failures {
    private Failures() {}

    /** A failure whose headline names its table and check. {@code details} are keys and values in turn. */
    public static Result of(
            String table,
            String check,
            Severity severity,
            Symptom symptom,
            @Nullable LocalDate day,
            String... details) {
        Verdict.Builder verdict = Verdict.of(Status.FAIL, table + " fails " + check)
                .about(null, null, day)
                .cause("it ran twice")
                .effect("it is too high")
                .reworded(message -> message.advising("Look", "factwatch rows --table " + table))
                .detail("symptom", Words.lowerCase(symptom));
        for (int index = 0; index < details.length; index += 2) {
            verdict.detail(details[index], details[index + 1]);
        }
        return result(table, check, severity, verdict.build());
    }

    public static Result result(String table, String check, Severity severity, Verdict verdict) {
        return new Result(
                "r",
                Instant.EPOCH,
                "run",
                table,
                null,
                check,
                check,
                verdict.column(),
                null,
                verdict.day(),
                verdict.status(),
                severity,
                null,
                null,
                null,
                null,
                null,
                verdict.message(),
                "sales",
                null,
                verdict.details());
    }

    /** What a load that ran twice trips, in the order of a config. */
    public static List<Result> loadedTwice(String table) {
        return List.of(
                of(table, "volume", Severity.WARN, Symptom.MORE_ROWS, Lab.DAY_ZERO),
                of(table, "revenue", Severity.WARN, Symptom.HIGHER_TOTAL, Lab.DAY_ZERO),
                of(table, "duplicate-rate", Severity.WARN, Symptom.DUPLICATES, Lab.DAY_ZERO),
                of(table, "grain", Severity.BLOCK, Symptom.DUPLICATES, null, "days_affected", Lab.DAY_ZERO.toString()));
    }
}
