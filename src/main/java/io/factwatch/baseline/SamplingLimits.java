package io.factwatch.baseline;

import java.util.function.DoubleUnaryOperator;

/**
 * How far chance alone moves a count or a share. The limits are those of the likelihood ratio, which stays right for a
 * handful of rows, where the normal approximation is far off.
 */
final class SamplingLimits {
    private static final int BISECTIONS = 12;
    /** Up to this many rows a day, a band covers counting noise. */
    private static final double SMALL_TABLE = 60;
    /** From this many rows a day, a band is exactly as wide as its rule says. */
    private static final double LARGE_TABLE = 90;

    private SamplingLimits() {}

    /** The deviations at which {@code comparisons} tests together err no more often than one does at {@code alone}. */
    static double deviationsAmong(double alone, int comparisons) {
        return Math.sqrt(alone * alone + 2 * Math.log(Math.max(1, comparisons)));
    }

    /** Student's t in closed form: the deviations needed when the spread is itself an estimate. */
    static double withEstimatedSpread(double deviations, double freedom) {
        return Math.sqrt(freedom * Math.expm1(deviations * deviations / freedom));
    }

    /** How much of its counting noise a table is allowed: all of it when small, and none when large. */
    static double countingWeight(double rows) {
        return Math.max(0, Math.min(1, (LARGE_TABLE - rows) / (LARGE_TABLE - SMALL_TABLE)));
    }

    /** Widens the band of a small table's count or sum to what counting explains where {@code rows} arrive a day. */
    static Band coverCounting(Band band, MetricKind figure, double rows, double fullDeviations) {
        double deviations = fullDeviations * countingWeight(rows);
        if (deviations == 0 || (figure != MetricKind.COUNT && rows <= 0)) {
            return band;
        }
        double valuePerRow = figure == MetricKind.COUNT ? 1 : band.center() / rows;
        double mean = Math.max(rows, 0.5);
        DoubleUnaryOperator surprise = count -> divergence(count, mean);
        double fewest = valuePerRow * limit(mean, Math.max(0, mean - reach(mean, deviations)), deviations, surprise);
        double most = valuePerRow * limit(mean, mean + reach(mean, deviations), deviations, surprise);
        return band.covering(Math.min(fewest, most), Math.max(fewest, most));
    }

    /** Widens the band of the share at {@code index} to what sampling explains, going by the earlier {@code days}. */
    static Band coverSampling(Band band, IndexedSeries history, int[] days, int index, double deviations) {
        double hits = 0;
        double seen = 0;
        for (int day : days) {
            hits += history.value(day) * history.rows(day);
            seen += history.rows(day);
        }
        double rows = history.rows(index);
        if (rows <= 0 || seen <= 0) {
            return band;
        }
        double share = (hits + 0.5) / (seen + 1);
        // The earlier days are a sample too, which makes today's rows worth fewer.
        double worth = rows * seen / (rows + seen);
        double reach = reach(worth * share * (1 - share), deviations) / worth;
        double center = band.center();
        // Over many rows, the gap between the pooled share and the expected one is an incident and not chance.
        double pooled = Math.abs(share - center) <= reach ? share : Math.min(Math.max(center, 1e-9), 1 - 1e-9);
        DoubleUnaryOperator surprise = value -> worth * (divergence(value, pooled) + divergence(1 - value, 1 - pooled));
        double low = Math.max(0, pooled - reach);
        double high = Math.min(1, pooled + reach);
        return band.covering(
                low < band.lower() ? limit(pooled, low, deviations, surprise) : low,
                high > band.upper() ? limit(pooled, high, deviations, surprise) : high);
    }

    /** Bernstein's bound: no limit lies further from the mean than this. */
    private static double reach(double variance, double deviations) {
        return deviations * Math.sqrt(variance) + deviations * deviations / 3;
    }

    private static double divergence(double value, double mean) {
        return value == 0 ? mean : value * Math.log(value / mean) - value + mean;
    }

    private static double limit(double mean, double beyond, double deviations, DoubleUnaryOperator surprise) {
        double inside = mean;
        double outside = beyond;
        for (int step = 0; step < BISECTIONS; step++) {
            double middle = (inside + outside) / 2;
            if (surprise.applyAsDouble(middle) < deviations * deviations / 2) {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        return outside;
    }
}
