package io.factwatch.baseline;

/**
 * How wide a learned band is.
 *
 * @param deviations its half-width in standard deviations of the forecast's errors
 * @param leastFall the smallest fall that can alert, as a logarithm, however steady the series
 * @param leastRise the same for a rise; business jumps more often than loads repeat a small part of a day
 */
record Strictness(double deviations, double leastFall, double leastRise) {
    private static final double DEVIATIONS = 2.95;
    private static final double LEAST_FALL = 0.115;
    private static final double LEAST_RISE = 0.18;
    private static final double SMALL_TABLE = Scale.ROWS.of(150);

    static Strictness of(Sensitivity sensitivity, int comparisons) {
        double factor = switch (sensitivity) {
            case LOW -> 1.4;
            case MEDIUM -> 1;
            case HIGH -> 0.75;
        };
        return new Strictness(
                Chance.deviationsAmong(DEVIATIONS * factor, comparisons), LEAST_FALL * factor, LEAST_RISE * factor);
    }

    /** The half-width that counting noise needs in a small table, on {@link Scale#ROWS}. */
    double countingNoise(double scaled) {
        if (scaled > SMALL_TABLE) {
            return 0;
        }
        double rows = Math.max(0.5, Scale.ROWS.back(scaled));
        return Chance.countingWeight(rows) * deviations * Math.sqrt(rows) / Math.exp(scaled);
    }
}
