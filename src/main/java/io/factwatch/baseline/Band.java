package io.factwatch.baseline;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a baseline expects of one day, before direction and hard limits. An open side is infinite. */
record Band(
        @Nullable Double expected,
        double lower,
        double upper,
        String comparison,
        @Nullable String note) {

    /** No expectation at all; {@code why} says what is missing. */
    static Band unknown(String why) {
        return new Band(null, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, why, null);
    }

    /** The expected value of a band that has one. */
    double center() {
        return Objects.requireNonNull(expected);
    }

    boolean holds(double value) {
        return value >= lower && value <= upper;
    }

    Band between(double newLower, double newUpper) {
        return new Band(expected, newLower, newUpper, comparison, note);
    }

    /** This band, widened where needed to reach from {@code low} to {@code high}. */
    Band covering(double low, double high) {
        return between(Math.min(lower, low), Math.max(upper, high));
    }

    /** A band without width. */
    static Band at(double expected, String comparison, @Nullable String note) {
        return new Band(expected, expected, expected, comparison, note);
    }

    /** This band, reaching at least {@code halfWidth} to either side of the expected value. */
    Band atLeast(double halfWidth) {
        return expected == null ? this : covering(expected - halfWidth, expected + halfWidth);
    }

    Band noting(String sentence) {
        return new Band(expected, lower, upper, comparison, note == null ? sentence : note + " " + sentence);
    }
}
