package io.factwatch.baseline;

/** The median of the last {@code days} days. A day that cannot serve is replaced by an earlier one. */
public record RecentMedian(int days, Width width) implements Baseline {}
