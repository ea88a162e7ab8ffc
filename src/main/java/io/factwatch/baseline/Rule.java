package io.factwatch.baseline;

import io.factwatch.baseline.Judgement.Outcome;
import java.time.LocalDate;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * How a figure is judged: a baseline, hard limits, or both.
 *
 * @param direction which departures from the baseline alert
 * @param minWidth the least half-width of the baseline's band, in the figure's own units
 * @param min an inclusive floor that holds on every day, quiet or not, with or without history
 * @param max an inclusive ceiling, likewise
 */
public record Rule(
        Baseline baseline,
        Direction direction,
        double minWidth,
        @Nullable Double min,
        @Nullable Double max) {

    /** A relative difference this small comes from floating-point arithmetic and not from the data. */
    static final double ROUNDING = 1e-12;

    private static final double OPEN = Double.POSITIVE_INFINITY;

    /**
     * How many days before a judged day can matter. It is three years for any baseline, because each reaches back past
     * an outage to the days before it.
     */
    public int lookbackDays() {
        return baseline instanceof Fixed ? 0 : IndexedSeries.REACH_DAYS;
    }

    /**
     * Judges each of {@code days} against the days before it.
     *
     * @throws IllegalArgumentException if one of them is not a point of the series
     */
    public NavigableMap<LocalDate, Judgement> judge(Series series, SortedSet<LocalDate> days, SeriesContext context) {
        if (days.isEmpty()) {
            return new TreeMap<>();
        }
        IndexedSeries history = new IndexedSeries(withinReach(series, days.first()), context);
        IntFunction<Judgement> judge = judgeOf(history);
        NavigableMap<LocalDate, Judgement> judgements = new TreeMap<>();
        for (LocalDate day : days) {
            int index = history.indexOf(day.toEpochDay());
            if (index < 0) {
                throw new IllegalArgumentException("The series has no figure for " + day);
            }
            Judgement judgement = judge.apply(index);
            if (judgement.failed() && context.alerting().contains(day)) {
                history.markFailed(index);
            }
            judgements.put(day, judgement);
        }
        return judgements;
    }

    /** A share is replayed from its first day, which must not depend on how much older history the caller kept. */
    private Series withinReach(Series series, LocalDate first) {
        long oldest = first.toEpochDay() - lookbackDays();
        return series.figure() == MetricKind.SHARE
                ? new Series(
                        MetricKind.SHARE,
                        series.points().stream()
                                .filter(point -> point.day().toEpochDay() >= oldest)
                                .toList())
                : series;
    }

    private IntFunction<Judgement> judgeOf(IndexedSeries history) {
        MetricKind figure = history.figure();
        if (baseline instanceof Fixed) {
            Band limitsOnly = Band.unknown(min == null ? "the ceiling" : max == null ? "the floor" : "the limits");
            return index -> withinLimits(limitsOnly, figure, history.value(index));
        }
        CountingNoise noise = new CountingNoise(history);
        EmptyDays emptyDays = new EmptyDays(history, noise);
        Forecast learned = forecast(history, emptyDays, noise);
        Forecast allowed =
                index -> directed(allowingForEmptyAndQuiet(learned.bandAt(index), history, emptyDays, index));
        return figure == MetricKind.SHARE
                ? new ShareReplay(this, history, allowed, (band, share) -> withinLimits(band, figure, share))::at
                : index -> withinLimits(allowed.bandAt(index), figure, history.value(index));
    }

    private Forecast forecast(IndexedSeries history, EmptyDays emptyDays, CountingNoise noise) {
        if (baseline instanceof SameWeekday sameWeekday) {
            return WindowForecast.of(sameWeekday, history, emptyDays, noise, minWidth);
        }
        if (baseline instanceof RecentMedian recentMedian) {
            return WindowForecast.of(recentMedian, history, emptyDays, noise, minWidth);
        }
        if (baseline instanceof Mad mad) {
            return WindowForecast.of(mad, history, emptyDays, noise, minWidth);
        }
        Auto auto = (Auto) baseline;
        return history.figure() == MetricKind.SHARE
                ? new LearnedShare(auto, history, noise, minWidth)
                : new LearnedForecast(auto, history, emptyDays, noise, minWidth);
    }

    boolean breaksLimit(double observed) {
        return (min != null && observed < min) || (max != null && observed > max);
    }

    private static Band allowingForEmptyAndQuiet(Band learned, IndexedSeries history, EmptyDays emptyDays, int index) {
        Double expected = learned.expected();
        Band band = learned;
        // A total of negative amounts, such as refunds, dips upward.
        boolean negative = history.isTotal() && expected != null && expected < 0;
        if (history.isQuiet(index) && expected != null) {
            band = (negative ? band.between(band.lower(), OPEN) : band.between(-OPEN, band.upper()))
                    .noting("It is a quiet day (" + history.quietReason(index).orElseThrow() + ").");
        }
        if (history.figure() == MetricKind.COUNT && emptyDays.needsRows(index)) {
            return band.between(Math.max(band.lower(), 1), Math.max(band.upper(), 1));
        }
        if (emptyDays.isOutage(index)) {
            return negative
                    ? band.between(band.lower(), Math.min(band.upper(), -Double.MIN_NORMAL))
                    : band.between(
                            Math.max(band.lower(), Double.MIN_NORMAL), Math.max(band.upper(), Double.MIN_NORMAL));
        }
        String habit = history.rows(index) == 0 ? "being empty" : "a total of 0";
        return emptyDays.isExplained(index) && !band.holds(0)
                ? band.covering(0, 0).noting("The table has a habit of " + habit + " on days like this.")
                : band;
    }

    private Band directed(Band band) {
        return switch (direction) {
            case BOTH -> band;
            case UP -> band.between(-OPEN, band.upper());
            case DOWN -> band.between(band.lower(), OPEN);
        };
    }

    private Judgement withinLimits(Band band, MetricKind figure, double observed) {
        double floor = min == null ? -OPEN : min;
        double ceiling = max == null ? OPEN : max;
        // A band that lies wholly beyond a limit was learned from broken days, and must not fail their repair.
        double lower = band.lower() > ceiling ? floor : Math.max(floor, possible(band.lower(), figure, observed));
        double upper = band.upper() < floor ? ceiling : Math.min(ceiling, possible(band.upper(), figure, observed));
        Outcome outcome;
        if (observed < lower || (Double.isNaN(observed) && upper == OPEN && lower > -OPEN)) {
            outcome = Outcome.TOO_LOW;
        } else if (observed > upper || (Double.isNaN(observed) && upper < OPEN)) {
            outcome = Outcome.TOO_HIGH;
        } else {
            boolean judged = band.expected() != null || baseline instanceof Fixed;
            outcome = judged ? Outcome.WITHIN : Outcome.NOT_ENOUGH_HISTORY;
        }
        String comparison = band.comparison();
        Double expected = band.expected();
        boolean brokeLimit = breaksLimit(observed);
        if (brokeLimit) {
            comparison = observed < floor ? "the floor" : "the ceiling";
            expected = observed < floor ? floor : ceiling;
        } else if (expected == null && observed == 0 && !band.holds(0)) {
            comparison = "a table that has had " + (figure == MetricKind.SUM ? "a total" : "rows") + " on such days";
        }
        return new Judgement(
                outcome, observed, expected, finite(lower), finite(upper), comparison, band.note(), brokeLimit);
    }

    /** A learned bound, kept to what the figure can be, and inclusive in spite of rounding. */
    private static double possible(double bound, MetricKind figure, double observed) {
        if (Double.isInfinite(bound)) {
            return bound;
        }
        if (Math.abs(bound - observed) <= Math.abs(bound) * ROUNDING) {
            return observed;
        }
        return switch (figure) {
            case COUNT -> Math.max(0, bound);
            case SHARE -> Math.min(1, Math.max(0, bound));
            case SUM, LEVEL -> bound;
        };
    }

    private static @Nullable Double finite(double bound) {
        return Double.isFinite(bound) ? bound : null;
    }
}
