package io.factwatch.baseline;

import java.util.Arrays;

/**
 * A forecast's latest errors, and the spread that they imply below and above it. The two sides are kept apart because
 * bad weather, say, takes more from a day than good weather adds.
 */
final class RecentErrors {
    private static final int KEPT = 91;
    /** The share of errors that make up a side's tail, and where that tail begins for normally distributed ones. */
    private static final double TAIL = 0.1;

    private static final double TAIL_DEVIATIONS = 1.282;
    /** A side's spread stays within these multiples of the spread of the middle errors. */
    private static final double LEAST_BELOW = 0.9;

    private static final double LEAST_ABOVE = 0.7;
    private static final double MOST = 3;
    private static final double MEMORY_WEEKS = 4;
    private static final double MEMORY_DAYS = 2.5;
    /** How far a noisy weekday, and a restless few days, stretch the spread. */
    private static final double WEEKDAY_WEIGHT = 0.3;

    private static final double LATELY_WEIGHT = 0.35;
    /** A few calm days are mostly luck, and narrow the spread no further than this. */
    private static final double CALMEST = 0.9;
    /** The mean size of a normally distributed error, in standard deviations. */
    private static final double MEAN_SIZE = 0.8;

    private static final int WEEK = 7;

    private final double[] byAge = new double[KEPT];
    private final double[] sorted = new double[KEPT];
    private final double[] weekdaySizes = new double[WEEK];
    private double size;
    private double lately;
    private int count;
    private int next;

    RecentErrors() {
        Arrays.fill(weekdaySizes, 1);
        size = 1;
        lately = 1;
    }

    int count() {
        return count;
    }

    /** Adds the error of a day that was inside its band. */
    void add(int weekday, double error) {
        double spread = overall();
        if (count >= 2 * WEEK && spread > 0) {
            double relative = Math.min(Math.abs(error) / spread, MOST) / MEAN_SIZE;
            weekdaySizes[weekday] += (relative - weekdaySizes[weekday]) / MEMORY_WEEKS;
            size += (relative - size) / (MEMORY_WEEKS * WEEK);
            lately += (relative - lately) / MEMORY_DAYS;
        }
        addOutlier(error);
    }

    /** Adds an error by its rank alone, so that a band grows only when days leave it again and again. */
    void addOutlier(double error) {
        if (count == KEPT) {
            int oldest = Arrays.binarySearch(sorted, byAge[next]);
            System.arraycopy(sorted, oldest + 1, sorted, oldest, --count - oldest);
        }
        int found = Arrays.binarySearch(sorted, 0, count, error);
        int place = found < 0 ? -found - 1 : found;
        System.arraycopy(sorted, place, sorted, place + 1, count++ - place);
        sorted[place] = error;
        byAge[next] = error;
        next = (next + 1) % KEPT;
    }

    /** The standard deviation below the forecast. */
    double below(int weekday) {
        return side(-quantile(TAIL), LEAST_BELOW) * factor(weekday);
    }

    /** The standard deviation above it, from the median error: dips drag a forecast down, and are no rise. */
    double above(int weekday) {
        double median = quantile(0.5);
        return Math.max(0, side(quantile(1 - TAIL) - median, LEAST_ABOVE) * factor(weekday) + median / MOST);
    }

    private double side(double tail, double least) {
        double middle = overall();
        return Math.max(least * middle, Math.min(tail / TAIL_DEVIATIONS, MOST * middle));
    }

    private double factor(int weekday) {
        return Math.max(
                CALMEST,
                (1 + WEEKDAY_WEIGHT * (weekdaySizes[weekday] / size - 1)) * (1 + LATELY_WEIGHT * (lately - 1)));
    }

    /** The standard deviation that the middle 60% of the errors imply. */
    private double overall() {
        return count == 0 ? 0 : (quantile(0.8) - quantile(0.2)) / 1.683;
    }

    private double quantile(double share) {
        return Statistics.quantileOfSorted(sorted, count, share);
    }
}
