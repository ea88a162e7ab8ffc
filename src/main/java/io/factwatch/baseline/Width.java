package io.factwatch.baseline;

/** How far from the expected value a day may lie. */
public sealed interface Width {
    /** Fractions of the expected value, below and above it. */
    record Tolerance(double down, double up) implements Width {}

    /** A number of standard deviations of the days compared with. */
    record Deviations(double count) implements Width {}
}
