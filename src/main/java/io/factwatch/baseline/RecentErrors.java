package io.factwatch.baseline;

import java.util.Arrays;

/**
 * A forecast's latest errors, and the spread that they imply below and above it. The two sides are kept apart because
 * bad weather, say, takes more from a day than good weather adds.
 *
 * <p>Each error is kept as a multiple of the {@link ErrorSize} of its day, so that a year of calm and restless months
 * tells the shape of the errors, and the size tells their scale today.
 */
final class RecentErrors {
    private static final int KEPT = 364;
    /** The share of errors that make up a side's tail, and where it begins, in sizes, for normally distributed ones. */
    private static final double TAIL = 0.07;

    private static final double NORMAL_TAIL = 1.85;
    /** The standard deviation of normally distributed errors, in sizes. */
    private static final double NORMAL_DEVIATION = 1.253;
    /** The days of evidence at which a side's tail is half believed to differ from a normal one. */
    private static final double DAYS_TO_BELIEVE_FALLS = 45;

    private static final double DAYS_TO_BELIEVE_RISES = 75;
    /** A tail is taken to be between these multiples of a normal one. */
    private static final double SHORTEST_TAIL = 0.3;

    private static final double LONGEST_TAIL = 2;
    /** Falls that are often large are now and then far larger, so their spread grows faster than their tail. */
    private static final double FALL_POWER = 2.5;

    /** A short tail of falls is mostly luck, and narrows the spread no further than this. */
    private static final double LEAST_BELOW = 0.85;
    /** More separate outliers than this in about four weeks are no incidents: the series has become noisier. */
    private static final double MOST_INCIDENTS = 3;

    private static final double OUTLIER_MEMORY_DAYS = 28;

    private final double[] byAge = new double[KEPT];
    private final double[] sorted = new double[KEPT];
    private final ErrorSize size;
    private double outliers;
    private int count;
    private int next;

    /** Starts from a guess at the mean size of the errors. */
    RecentErrors(double firstSize) {
        size = new ErrorSize(firstSize);
    }

    int count() {
        return count;
    }

    /** Adds the error of a day that was inside its band, or close to it. */
    void add(int weekday, double error) {
        rank(weekday, error);
        size.learn(weekday, error);
        outliers -= outliers / OUTLIER_MEMORY_DAYS;
    }

    /** Adds an error by its rank alone, unless days leave the band again and again. */
    void addOutlier(int weekday, double error) {
        rank(weekday, error);
        outliers += 1 - outliers / OUTLIER_MEMORY_DAYS;
        if (outliers > MOST_INCIDENTS) {
            size.learn(weekday, error);
        }
    }

    private void rank(int weekday, double error) {
        double relative = error / size.on(weekday);
        if (count == KEPT) {
            int oldest = Arrays.binarySearch(sorted, byAge[next]);
            System.arraycopy(sorted, oldest + 1, sorted, oldest, --count - oldest);
        }
        int found = Arrays.binarySearch(sorted, 0, count, relative);
        int place = found < 0 ? -found - 1 : found;
        System.arraycopy(sorted, place, sorted, place + 1, count++ - place);
        sorted[place] = relative;
        byAge[next] = relative;
        next = (next + 1) % KEPT;
    }

    /** The standard deviation below the forecast. */
    double below(int weekday) {
        double tail = believed(quantile(0.5) - quantile(TAIL), DAYS_TO_BELIEVE_FALLS);
        return NORMAL_DEVIATION * size.on(weekday) * Math.max(LEAST_BELOW, Math.pow(tail, FALL_POWER));
    }

    /** The standard deviation above it. Tails are measured from the median error, since dips drag a forecast down. */
    double above(int weekday) {
        double tail = believed(quantile(1 - TAIL) - quantile(0.5), DAYS_TO_BELIEVE_RISES);
        return NORMAL_DEVIATION * size.on(weekday) * tail;
    }

    /** A tail as a multiple of a normal one, drawn toward 1 while the errors are few. */
    private double believed(double tail, double daysToBelieve) {
        double multiple = Math.max(SHORTEST_TAIL, Math.min(LONGEST_TAIL, tail / NORMAL_TAIL));
        return (count * multiple + daysToBelieve) / (count + daysToBelieve);
    }

    private double quantile(double share) {
        return Statistics.quantileOfSorted(sorted, count, share);
    }
}
