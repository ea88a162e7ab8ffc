package io.factwatch.baseline;

import java.util.Arrays;

/** Summaries of a few values. None changes its argument, and each needs at least one value. */
public final class Statistics {
    /** Turns a median absolute deviation into the standard deviation of normally distributed values. */
    static final double MAD_TO_DEVIATION = 1.4826;

    private Statistics() {}

    public static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The value below which {@code share} of the first {@code count} values lie. */
    static double quantileOfSorted(double[] sorted, int count, double share) {
        double position = share * (count - 1);
        int below = (int) position;
        return sorted[below] + (position - below) * (sorted[Math.min(below + 1, count - 1)] - sorted[below]);
    }

    static double mean(double[] values) {
        double sum = 0;
        for (double value : values) {
            sum += value;
        }
        return sum / values.length;
    }

    static double standardDeviation(double[] values) {
        double mean = mean(values);
        double squares = 0;
        for (double value : values) {
            squares += (value - mean) * (value - mean);
        }
        return Math.sqrt(squares / Math.max(1, values.length - 1));
    }

    /** The standard deviation as the median absolute deviation from {@code center} estimates it. */
    static double robustDeviation(double[] values, double center) {
        double[] distances = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            distances[i] = Math.abs(values[i] - center);
        }
        return MAD_TO_DEVIATION * median(distances);
    }
}
