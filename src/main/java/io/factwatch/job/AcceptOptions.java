package io.factwatch.job;

import io.factwatch.common.UsageException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What to accept as intended. Start from {@link #of}; with nothing more, every open failure of the table is accepted.
 *
 * @param day a day to accept whether or not its failure is open; with {@code newLevel}, the level's first day
 * @param until the last day on which the acceptance holds; duplicates need one
 */
public record AcceptOptions(
        String table,
        String reason,
        @Nullable String check,
        @Nullable String column,
        @Nullable String segment,
        @Nullable LocalDate day,
        boolean newLevel,
        @Nullable LocalDate until) {
    public AcceptOptions {
        if (reason.isBlank()) {
            throw new UsageException("Give a reason, so that others can tell why this was accepted.");
        }
    }

    public static AcceptOptions of(String table, String reason) {
        return new AcceptOptions(table, reason, null, null, null, null, false, null);
    }

    public AcceptOptions withCheck(String name) {
        return new AcceptOptions(table, reason, name, column, segment, day, newLevel, until);
    }

    public AcceptOptions withDay(LocalDate accepted) {
        return new AcceptOptions(table, reason, check, column, segment, accepted, newLevel, until);
    }

    public AcceptOptions asNewLevel() {
        return new AcceptOptions(table, reason, check, column, segment, day, true, until);
    }

    public AcceptOptions withUntil(LocalDate last) {
        return new AcceptOptions(table, reason, check, column, segment, day, newLevel, last);
    }
}
