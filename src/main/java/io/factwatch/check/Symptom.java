package io.factwatch.check;

import java.util.Set;

/** What kind of fault a failure shows, which tells whether a failure in a layer upstream can be its cause. */
public enum Symptom {
    DUPLICATES,
    MORE_ROWS,
    FEWER_ROWS,
    HIGHER_TOTAL,
    LOWER_TOTAL,
    STALE,
    WRONG_VALUES,
    CHANGED_SCHEMA,
    RESTATED,
    /** It arises between a table and its source, so no fault of the source explains it. */
    UNLIKE_SOURCE;

    /** What it means for those who read the table. */
    public String effect() {
        return switch (this) {
            case DUPLICATES -> "Counts, sums and joins can take the same thing more than once";
            case MORE_ROWS -> "Unless the rise is real, counts and sums are too high";
            case FEWER_ROWS -> "Unless the drop is real, counts and sums are too low";
            case HIGHER_TOTAL -> "Unless the rise is real, reports of this total are too high";
            case LOWER_TOTAL -> "Unless the drop is real, reports of this total are too low";
            case STALE -> "Whatever reads the table lacks the newest data";
            case WRONG_VALUES -> "Queries that rely on these values can give wrong answers";
            case CHANGED_SCHEMA -> "Queries and jobs that expect the old columns can fail or misread them";
            case RESTATED -> "Reports that were already made for those days no longer match the table";
            case UNLIKE_SOURCE -> "Reports on the two tables disagree";
        };
    }

    /** Whether this symptom upstream can bring about the other one downstream. */
    public boolean canCause(Symptom downstream) {
        return (downstream == this && this != UNLIKE_SOURCE)
                || switch (this) {
                    case DUPLICATES, MORE_ROWS ->
                        Set.of(DUPLICATES, MORE_ROWS, HIGHER_TOTAL).contains(downstream);
                    case FEWER_ROWS, STALE ->
                        Set.of(FEWER_ROWS, LOWER_TOTAL, STALE).contains(downstream);
                    case WRONG_VALUES -> downstream == HIGHER_TOTAL || downstream == LOWER_TOTAL;
                    case CHANGED_SCHEMA -> downstream == WRONG_VALUES;
                    case HIGHER_TOTAL, LOWER_TOTAL, RESTATED, UNLIKE_SOURCE -> false;
                };
    }

    /** {@code lower} if the failure lies below its band, else {@code higher}. */
    public static Symptom bySide(Verdict failure, Symptom lower, Symptom higher) {
        return failure.isLow() ? lower : higher;
    }
}
