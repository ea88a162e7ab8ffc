package io.factwatch.check.series;

import io.factwatch.baseline.Judgement;
import io.factwatch.check.Coverage;
import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.common.Prose;
import io.factwatch.common.Words;
import io.factwatch.config.TableConfig;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Words a figure against its rule as one sentence that can be forwarded. */
public final class Sentences {
    private static final int LONGEST_QUOTE = 70;

    private Sentences() {}

    /**
     * Continues {@code opening}, which states the figure, with the comparison.
     *
     * @param share whether the figure is a share, whose changes are told in points
     */
    public static Verdict.Builder judged(String opening, Judgement judgement, boolean share) {
        DoubleFunction<String> format = share ? Words::percent : Words::number;
        Status status = switch (judgement.outcome()) {
            case WITHIN -> Status.PASS;
            case TOO_LOW, TOO_HIGH -> Status.FAIL;
            case NOT_ENOUGH_HISTORY -> Status.NOT_ENOUGH_HISTORY;
        };
        String rest = switch (judgement.outcome()) {
            case WITHIN -> within(judgement, format);
            case TOO_LOW, TOO_HIGH -> ", " + outside(judgement, format, share);
            case NOT_ENOUGH_HISTORY -> "; not judged yet: it needs " + judgement.comparison();
        };
        String note = judgement.note();
        return Verdict.of(status, opening + rest)
                .adding(
                        judgement.failed() && !judgement.brokeLimit() && judgement.expected() != null
                                ? "The expected value is " + judgement.comparison() + " (" + allowed(judgement, format)
                                        + ")"
                                : null)
                .adding(note)
                .observed(judgement.observed())
                .depth(
                        judgement.brokeLimit() || status == Status.NOT_ENOUGH_HISTORY
                                ? Coverage.Depth.LIMITS
                                : Coverage.Depth.BASELINE)
                .band(judgement.expected(), judgement.lower(), judgement.upper())
                .detail("note", note);
    }

    private static String within(Judgement judgement, DoubleFunction<String> format) {
        Double expected = judgement.expected();
        return expected == null
                ? " (" + allowed(judgement, format) + ")"
                : ", against an expected " + format.apply(expected) + " (" + judgement.comparison() + ")";
    }

    private static String outside(Judgement judgement, DoubleFunction<String> format, boolean share) {
        boolean low = judgement.outcome() == Judgement.Outcome.TOO_LOW;
        String side = low ? "below" : "above";
        Double expected = judgement.expected();
        Double bound = low ? judgement.lower() : judgement.upper();
        if (bound != null && judgement.brokeLimit()) {
            return side + (low ? " the floor of " : " the limit of ") + format.apply(bound);
        }
        if (expected == null) {
            return "unlike " + judgement.comparison();
        }
        double difference = Math.abs(judgement.observed() - expected);
        String change = share
                ? Words.percent(difference).replace("%", " points ")
                : expected == 0 ? "" : Words.percent(difference / Math.abs(expected)) + " ";
        return change + side + " the expected " + format.apply(expected);
    }

    private static String allowed(Judgement judgement, DoubleFunction<String> unit) {
        // The smallest double stands for "anything but an empty day".
        DoubleFunction<String> format =
                bound -> Math.abs(bound) == Double.MIN_NORMAL ? "just off 0" : unit.apply(bound);
        Double lower = judgement.lower();
        Double upper = judgement.upper();
        if (lower != null && upper != null) {
            return "allowed: " + format.apply(lower) + " to " + format.apply(upper);
        }
        return upper != null
                ? "allowed: up to " + format.apply(upper)
                : lower != null ? "allowed: from " + format.apply(lower) : "no limit";
    }

    /** A user's SQL or pattern, short enough to leave room for the rest of a sentence. */
    public static String quoted(String text) {
        String line = text.replaceAll("\\s+", " ");
        return line.length() <= LONGEST_QUOTE ? line : "(" + Prose.clip(line, LONGEST_QUOTE - 2) + ")";
    }

    /** " where ..." for a filtered check. */
    public static String filter(@Nullable String where) {
        return where == null ? "" : " where " + quoted(where);
    }

    /** The clause that repeats what a row is meant to be. */
    public static @Nullable String grain(TableConfig table) {
        return table.description() == null
                ? null
                : "the table is described as: " + table.description().strip().replaceAll("\\s+", " ");
    }
}
