package io.factwatch.audit;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Message;
import io.factwatch.check.Part;
import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.Policy;
import io.factwatch.config.Severity;
import io.factwatch.lifecycle.Execution;
import io.factwatch.run.DryRun;
import io.factwatch.store.Explanation;
import io.factwatch.store.Result;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The verdicts on whether a batch can be written at all. A run has none, since Delta would have refused the write. */
record BatchFit(WatchedTable watched, Write write, Execution run) {
    /** Stands for a check's name. */
    static final String REPLACE_WHERE = "replace-where";

    private static final int MOST_NAMED = 10;

    static Optional<ConfiguredCheck> schemaCheck(WatchedTable watched) {
        return watched.checks().stream()
                .filter(check -> check.config().type().equals("schema"))
                .findFirst();
    }

    /** Without a check to fail, values that were lost in a cast would be judged as NULL. */
    void requireJudgeable() {
        if (write.fit().mayLoseValues() && schemaCheck(watched).isEmpty()) {
            throw new UsageException(misfit() + ".");
        }
    }

    private String misfit() {
        return "The batch does not fit the schema of " + watched.key() + ": "
                + Words.list(write.fit().mismatches(), MOST_NAMED);
    }

    /** A batch that does not fit fails the schema check, whatever that says of the table. */
    Result withSchema(DryRun.Judged judged) {
        List<String> mismatches = write.fit().mismatches();
        if (mismatches.isEmpty()
                || judged.verdict().status() == Status.ERROR
                || schemaCheck(watched)
                        .filter(check -> check.name().equals(judged.check().name()))
                        .isEmpty()) {
            return judged.result();
        }
        Verdict verdict = Verdict.of(Status.FAIL, misfit())
                .offenders(mismatches.size())
                .adding(
                        judged.verdict().status() == Status.PASS
                                ? null
                                : "Besides: " + Explanation.of(judged.result()).headline())
                .effect("Delta would refuse the batch, or change its values")
                .reworded(message -> message.advising(DryRun.ADVICE, null))
                .build();
        return run.result(watched.config(), judged.result().tableVersion(), judged.check(), verdict);
    }

    /** The verdict on rows that a partial overwrite may not write. */
    Result replaceWhere(String condition) {
        long outside = write.rows().rows().where(write.outside()).count();
        Policy policy = watched.config().policy();
        Message message = outside == 0
                ? Message.of("Every row of the batch meets the condition of the overwrite")
                : Message.of("The batch has " + Words.count(outside, "row") + " outside the condition of the overwrite")
                        .adding(Part.EFFECT, "Delta would refuse it")
                        .advising(DryRun.ADVICE, null);
        Map<String, String> details = new TreeMap<>(outside == 0 ? Map.of() : message.details());
        details.put("condition", condition);
        return new Result(
                run.runId(),
                run.now(),
                Words.lowerCase(run.kind()),
                watched.key(),
                write.after().table().version(),
                REPLACE_WHERE,
                REPLACE_WHERE,
                null,
                null,
                null,
                outside == 0 ? Status.PASS : Status.FAIL,
                Severity.BLOCK,
                (double) outside,
                0.0,
                null,
                0.0,
                write.rows().count(),
                message.text(),
                policy.owner(),
                policy.runbook(),
                details);
    }
}
