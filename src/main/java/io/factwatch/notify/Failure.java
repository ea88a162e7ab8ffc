package io.factwatch.notify;

import io.factwatch.check.Message;
import io.factwatch.check.Part;
import io.factwatch.check.Status;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.config.Policy;
import io.factwatch.store.Clue;
import io.factwatch.store.Explanation;
import io.factwatch.store.Result;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something that alerts: a failed or erring result, or a job that has not come.
 *
 * @param excess how far its figure is out, or 0 where that says nothing about how bad it is
 */
record Failure(
        String table,
        String check,
        @Nullable String column,
        @Nullable String segment,
        @Nullable LocalDate day,
        Level level,
        double excess,
        String message,
        Instant openedAt,
        @Nullable String owner,
        @Nullable String runbook,
        Map<String, String> details) {
    /** What an earlier version told a webhook of has no details. */
    Failure {
        details = Objects.requireNonNullElse(details, Map.of());
    }

    /** The most urgent first. */
    enum Level {
        BLOCK,
        OVERDUE,
        ERROR,
        WARN
    }

    /** What a webhook hears of as one failure, on however many days it shows. */
    record Series(
            String check, @Nullable String column, @Nullable String segment, Level kind) {}

    static Failure of(Result result, Instant openedAt) {
        Level level = result.status() == Status.ERROR ? Level.ERROR : result.blocks() ? Level.BLOCK : Level.WARN;
        return new Failure(
                result.tableName(),
                result.checkName(),
                result.columnName(),
                result.segment(),
                result.day(),
                level,
                excess(result),
                result.message(),
                openedAt,
                result.owner(),
                result.runbook(),
                Clue.essentials(result.details()));
    }

    Explanation explanation() {
        return Explanation.of(message, details);
    }

    Clue clue() {
        return Clue.of(table, check, column, day, level == Level.ERROR ? explanation() : null, details);
    }

    static Failure overdue(WatchedTable table, String job, String headline, Instant now) {
        Message message = Message.of(headline)
                .adding(Part.EFFECT, WatchedTable.OVERDUE_EFFECT)
                .advising(WatchedTable.OVERDUE_ADVICE, null);
        Policy policy = table.config().policy();
        return new Failure(
                table.key(),
                job + " overdue",
                null,
                null,
                null,
                Level.OVERDUE,
                0,
                message.text(),
                now,
                policy.owner(),
                policy.runbook(),
                message.details());
    }

    private static double excess(Result result) {
        Double observed = result.observed();
        // A stall grows with the clock alone.
        if (observed == null || result.checkType().equals("freshness")) {
            return 0;
        }
        Double floor = result.lowerBound();
        double sound = result.expected() != null
                ? result.expected()
                : floor != null && observed < floor
                        ? floor
                        : Math.min(0, Objects.requireNonNullElse(result.upperBound(), 0.0));
        return Math.abs(observed - sound);
    }

    /** A warning that comes to block stays in its series. */
    Series series() {
        return new Series(check, column, segment, level == Level.WARN ? Level.BLOCK : level);
    }
}
