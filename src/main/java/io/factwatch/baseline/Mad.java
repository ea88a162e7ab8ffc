package io.factwatch.baseline;

/** The median of the last {@code days} days, plus or minus {@code multiple} x 1.4826 x their median absolute deviation. */
public record Mad(int days, double multiple) implements Baseline {}
