package io.factwatch.baseline;

import static io.factwatch.baseline.IndexedSeries.WEEK;

import io.factwatch.common.Words;
import java.util.Arrays;

/**
 * The auto baseline for shares: the median of the last five weeks, or of their same weekdays where those stand apart,
 * with a band from the spread of those weeks and from sampling.
 *
 * <p>A share has no trend to follow and must not adopt an outage, so it needs less than a count does, and a table has
 * hundreds of them.
 */
final class LearnedShare implements Forecast {
    private static final int DAYS = 35;
    private static final int FEWEST_DAYS = 4;
    /** The quantile that lies one standard deviation above the median of normally distributed values. */
    private static final double ONE_DEVIATION = 0.84;
    /** One side may be this many times wider than the spread of the middle days; more would be incidents. */
    private static final double MOST_SKEW = 3;
    /** Shares have longer tails than counts. */
    private static final double SKEW_MARGIN = 0.4;
    /** Quantiles tell as much about a spread as a standard deviation over half the days. */
    private static final double FREEDOM_PER_DAY = 0.5;

    private final IndexedSeries history;
    private final CountingNoise noise;
    private final double deviations;
    private final double minWidth;

    LearnedShare(Auto baseline, IndexedSeries history, CountingNoise noise, double minWidth) {
        this.noise = noise;
        this.history = history;
        this.deviations =
                Strictness.of(baseline.sensitivity(), history.context().comparisons())
                                .deviations()
                        + SKEW_MARGIN;
        this.minWidth = minWidth;
    }

    @Override
    public Band bandAt(int index) {
        int levelStart = history.levelStart(index);
        int[] days = history.latest(index, DAYS, day -> day >= levelStart && history.isOrdinary(day));
        if (levelStart >= 0 && days.length < WEEK) {
            return soonAfterNewLevel(index, levelStart, days);
        }
        if (days.length < FEWEST_DAYS || history.epochDay(index) - history.epochDay(0) < WEEK) {
            return Band.unknown("a week of earlier days (found " + days.length + ")");
        }
        // Were a weekday to fail for being different, it would stay out of the baseline and fail every week.
        if (days.length < WEEK
                && Arrays.stream(days).noneMatch(day -> history.weekday(day) == history.weekday(index))) {
            return Band.unknown("an earlier " + Words.weekday(history.day(index)));
        }
        double[] values = history.values(days);
        Band band = bandFrom(values, "the median of the last " + days.length + " days");
        double median = band.center();
        band = allowingForWeekday(band, index, days, values);
        band = noise.coverSampling(band, days, index, deviations);
        if (days.length < 2 * WEEK || !band.holds(history.value(index)) || band.holds(values[days.length - 1])) {
            return band;
        }
        double before = Statistics.median(Arrays.copyOfRange(values, days.length - WEEK, days.length));
        return Math.abs(before - median) <= (band.upper() - band.lower()) / 2
                ? band
                : band.noting(NewLevel.note(MetricKind.SHARE, median, before));
    }

    /** The new level's first days give the center, and the old level's days the spread. */
    private Band soonAfterNewLevel(int index, int levelStart, int[] days) {
        String level = "the level accepted from " + history.day(levelStart);
        if (days.length == 0) {
            return Band.unknown("a day on " + level);
        }
        double[] values = history.values(days);
        double[] old = history.values(history.latest(levelStart, DAYS, history::isOrdinary));
        if (old.length >= WEEK) {
            double move = Statistics.median(values) - Statistics.median(old);
            values = Arrays.stream(old).map(value -> value + move).toArray();
        }
        return noise.coverSampling(bandFrom(values, level), days, index, deviations);
    }

    private Band bandFrom(double[] values, String comparison) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        int count = sorted.length;
        double median = Statistics.quantileOfSorted(sorted, count, 0.5);
        Band point = Band.at(median, comparison, null).atLeast(minWidth);
        if (sorted[0] == sorted[count - 1]) {
            return point;
        }
        double core = Statistics.robustDeviation(sorted, median);
        double most = MOST_SKEW * Math.max(core, minWidth / deviations);
        double below = median - Statistics.quantileOfSorted(sorted, count, 1 - ONE_DEVIATION);
        double above = Statistics.quantileOfSorted(sorted, count, ONE_DEVIATION) - median;
        double reach = SamplingLimits.withEstimatedSpread(deviations, 2 + FREEDOM_PER_DAY * count);
        return point.covering(
                median - reach * Math.max(core, Math.min(below, most)),
                median + reach * Math.max(core, Math.min(above, most)));
    }

    private Band allowingForWeekday(Band band, int index, int[] days, double[] values) {
        double[] same = new double[days.length];
        int count = 0;
        double median = band.center();
        double near = Math.min(band.upper() - median, median - band.lower()) / 3;
        int apart = 0;
        for (int i = 0; i < days.length; i++) {
            if (history.weekday(days[i]) == history.weekday(index)) {
                same[count++] = values[i];
                apart += Math.abs(values[i] - median) > near ? 1 : 0;
            }
        }
        if (count == 0 || apart < count - count / 4) {
            return band;
        }
        double[] weekdays = Arrays.copyOf(same, count);
        double center = Statistics.median(weekdays);
        double reach = deviations * Statistics.robustDeviation(weekdays, center);
        double lower = Math.min(band.lower() + center - median, center - reach);
        double upper = Math.max(band.upper() + center - median, center + reach);
        // One or two such days may be incidents, so an ordinary day must pass as well.
        return count < 3
                ? band.covering(lower, upper)
                : new Band(
                        center,
                        lower,
                        upper,
                        "the median of the last " + Words.count(count, Words.weekday(history.day(index))),
                        null);
    }
}
