package io.factwatch.baseline;

/** The same weekday in the last {@code weeks} weeks. A day that cannot serve is replaced by an earlier week's. */
public record SameWeekday(int weeks, Center center, Width width) implements Baseline {}
