package io.factwatch.baseline;

import static io.factwatch.baseline.IndexedSeries.WEEK;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * Allows for the chance in small counts, as far as the table's own counts show any. Rows that arrive one by one vary as
 * a Poisson count does, while a summary table has the same number every day and needs no allowance.
 *
 * <p>A dispersion is a share of the variance of independent rows, from 0 to 1. It is 1 until the days before show less.
 */
final class CountingNoise {
    private static final int DAYS = 8 * WEEK;
    /** From this many days, a variance is worth measuring. Fewer can only show that a count is fixed. */
    private static final int DAYS_TO_MEASURE = 4 * WEEK;

    private static final int DAYS_TO_SHOW_A_FIXED_COUNT = 6;
    /** Rare nulls take longer to show than a varying count does. */
    private static final int DAYS_OF_SHARES = 52 * WEEK;
    /** Independent rows seldom measure below this, so it counts as all of their variance. */
    private static final double FULL_VARIANCE = 0.35;
    /** Beside days of this many rows, an empty day is a closure or an outage and not chance. */
    private static final double NEVER_EMPTY_BY_CHANCE = 8;

    private final IndexedSeries history;
    private final double[] ofRows;

    CountingNoise(IndexedSeries history) {
        this.history = history;
        this.ofRows = new double[history.size()];
        Arrays.fill(ofRows, Double.NaN);
    }

    /** Widens the band of the count or sum at {@code index}, where {@code rows} arrive on a day like it. */
    Band coverCounting(Band band, int index, double rows, double deviations) {
        Band covered = SamplingLimits.countingWeight(rows) == 0
                ? band
                : SamplingLimits.coverCounting(band, history.figure(), rows, deviations * Math.sqrt(ofRows(index)));
        double expected = band.center();
        if (history.figure() != MetricKind.SUM
                || SamplingLimits.countingWeight(expected) == 0
                || !addsUpCounts(index)) {
            return covered;
        }
        double dispersion = dispersion(index, history::value, true);
        return SamplingLimits.coverCounting(covered, MetricKind.COUNT, expected, deviations * Math.sqrt(dispersion));
    }

    /** Widens the band of the share at {@code index}, going by the earlier {@code days}. */
    Band coverSampling(Band band, int[] days, int index, double deviations) {
        Band full = SamplingLimits.coverSampling(band, history, days, index, deviations);
        if (full.equals(band) || ofRows(index) == 1) {
            return full;
        }
        double dispersion = Math.max(ofRows(index), ofShares(index));
        return dispersion == 0
                ? band
                : SamplingLimits.coverSampling(band, history, days, index, deviations * Math.sqrt(dispersion));
    }

    /** The dispersion of the row counts before {@code index}. */
    double ofRows(int index) {
        if (Double.isNaN(ofRows[index])) {
            // Whether a sum may be absent is decided elsewhere; here it matters how many rows make up one.
            ofRows[index] = dispersion(index, history::rows, history.figure() == MetricKind.COUNT);
        }
        return ofRows[index];
    }

    /** Whether the days before {@code index}, empty ones included, all had their weekday's number of rows. */
    boolean hasFixedRows(int index) {
        return dispersion(index, history::rows, true) == 0;
    }

    /** Whether a sum has only been whole and not negative, like the counts that a summary table holds. */
    boolean addsUpCounts(int index) {
        return Arrays.stream(history.values(history.latest(index, DAYS, history::isOrdinary)))
                .allMatch(value -> value >= 0 && value == Math.rint(value));
    }

    private double dispersion(int index, IntToDoubleFunction count, boolean withEmptyDays) {
        int[] days = history.latest(index, DAYS, day -> history.isOrdinary(day) && count.applyAsDouble(day) > 0);
        if (days.length < DAYS_TO_SHOW_A_FIXED_COUNT) {
            return 1;
        }
        if (withEmptyDays && Statistics.median(counts(days, count)) < NEVER_EMPTY_BY_CHANCE) {
            int oldest = days[days.length - 1];
            days = history.latest(index, index - oldest, day -> day >= oldest && history.isOrdinary(day));
        }
        double[] counts = counts(days, count);
        double[] squares = squaredDepartures(days, counts);
        Arrays.sort(squares);
        // The largest may be incidents.
        int kept = squares.length - 1 - Math.min(days.length, DAYS) / DAYS_TO_MEASURE;
        double variance = Statistics.mean(Arrays.copyOf(squares, kept));
        if (variance == 0) {
            return 0;
        }
        return days.length < DAYS_TO_MEASURE ? 1 : Math.min(1, variance / Statistics.mean(counts) / FULL_VARIANCE);
    }

    private static double[] counts(int[] days, IntToDoubleFunction count) {
        double[] counts = new double[days.length];
        Arrays.setAll(counts, i -> count.applyAsDouble(days[i]));
        return counts;
    }

    /** From each weekday's usual count. A run of equal departures is one incident or a new level, and counts once. */
    private double[] squaredDepartures(int[] days, double[] counts) {
        double[][] byWeekday = new double[WEEK][days.length];
        int[] sizes = new int[WEEK];
        for (int i = 0; i < days.length; i++) {
            int weekday = history.weekday(days[i]);
            byWeekday[weekday][sizes[weekday]++] = counts[i];
        }
        double overall = middle(counts, counts.length);
        double[] usual = new double[WEEK];
        Arrays.setAll(usual, weekday -> sizes[weekday] < 2 ? overall : middle(byWeekday[weekday], sizes[weekday]));
        double[] squares = new double[days.length];
        double previous = 0;
        for (int i = 0; i < days.length; i++) {
            double departure = counts[i] - usual[history.weekday(days[i])];
            squares[i] = departure == previous ? 0 : departure * departure;
            previous = departure;
        }
        return squares;
    }

    /** A median that is one of the first {@code size} counts. */
    private static double middle(double[] counts, int size) {
        double[] sorted = Arrays.copyOf(counts, size);
        Arrays.sort(sorted);
        return sorted[size / 2];
    }

    /** The dispersion of the rows that a share counts. A day that failed alone shows that they vary; an outage does not. */
    private double ofShares(int index) {
        int[] days = history.latest(
                index, DAYS_OF_SHARES, day -> history.isOrdinary(day) || (day + 1 < index && failedAlone(day)));
        if (days.length < DAYS_TO_MEASURE) {
            return 1;
        }
        double share = Statistics.mean(history.values(days));
        double first = history.value(days[0]);
        double squares = 0;
        boolean varies = false;
        for (int day : days) {
            squares += history.rows(day) * Math.pow(history.value(day) - share, 2);
            varies |= history.value(day) != first;
        }
        return varies ? Math.min(1, squares / days.length / (share * (1 - share)) / FULL_VARIANCE) : 0;
    }

    private boolean failedAlone(int day) {
        return history.hasFailed(day) && !history.hasFailed(day + 1) && (day == 0 || !history.hasFailed(day - 1));
    }
}
