package io.factwatch.job;

import static java.util.stream.Collectors.toCollection;

import io.factwatch.check.Status;
import io.factwatch.store.Result;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How one check would have done over some days.
 *
 * @param results its verdict on every day, or one error
 * @param badDays the days known to be bad
 * @param recommended the tightest candidate that catches the bad days and is quietest otherwise; null if none does
 */
public record CheckReplay(
        String table,
        String check,
        LocalDate from,
        LocalDate to,
        List<Result> results,
        Set<LocalDate> badDays,
        List<Candidate> candidates,
        @Nullable Candidate recommended) {
    /**
     * Other settings for the check.
     *
     * @param settings those that differ, in the words of the config
     * @param config the whole check, ready to paste into {@code checks}
     * @param width the mean width of its band, in the figure's units
     */
    public record Candidate(String settings, String config, Set<LocalDate> firedOn, double width) {}

    public List<Result> failures() {
        return results.stream().filter(result -> result.status() == Status.FAIL).toList();
    }

    public Set<LocalDate> firedOn() {
        return failures().stream().map(Result::day).filter(Objects::nonNull).collect(toCollection(TreeSet::new));
    }

    /** The result that lies furthest from what was expected, as a ratio. A failure goes before any that passed. */
    public Optional<Result> worst() {
        return results.stream()
                .filter(result -> Double.isFinite(ratio(result)))
                .max(Comparator.comparing((Result result) -> result.status() == Status.FAIL)
                        .thenComparingDouble(CheckReplay::departure));
    }

    /** Observed over expected, or over the limit where nothing is expected. */
    public static double ratio(Result result) {
        Double against = result.expected() != null && result.expected() != 0 ? result.expected() : result.upperBound();
        return result.observed() == null || against == null ? Double.NaN : result.observed() / against;
    }

    private static double departure(Result result) {
        double ratio = ratio(result);
        boolean dipCounts = result.expected() != null && result.lowerBound() != null && result.lowerBound() != 0;
        return dipCounts && ratio < 1 ? 1 / Math.max(ratio, 0) : ratio;
    }
}
