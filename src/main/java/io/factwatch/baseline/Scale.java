package io.factwatch.baseline;

/** The scale on which a figure's rhythm and errors add up. Ratios become differences on the logarithmic ones. */
enum Scale {
    /** Logarithmic for large counts and nearly linear for tiny ones, 0 included. */
    ROWS,
    POSITIVE,
    NEGATIVE,
    LINEAR;

    private static final double ROWS_OFFSET = 10;

    /** Not finite for a value that the scale cannot hold. */
    double of(double value) {
        return switch (this) {
            case ROWS -> Math.log(value + ROWS_OFFSET);
            case POSITIVE -> Math.log(value);
            case NEGATIVE -> Math.log(-value);
            case LINEAR -> value;
        };
    }

    double back(double scaled) {
        return switch (this) {
            case ROWS -> Math.max(0, Math.exp(scaled) - ROWS_OFFSET);
            case POSITIVE -> Math.exp(scaled);
            case NEGATIVE -> -Math.exp(scaled);
            case LINEAR -> scaled;
        };
    }

    /** The distance on this scale that stands for a small {@code fraction} of the figure at {@code scaled}. */
    double step(double scaled, double fraction) {
        return this == LINEAR ? Math.abs(scaled) * fraction : fraction;
    }
}
