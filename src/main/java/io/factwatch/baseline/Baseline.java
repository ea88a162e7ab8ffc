package io.factwatch.baseline;

/** How a day's expected range comes from the days before it. */
public sealed interface Baseline permits SameWeekday, RecentMedian, Mad, Auto, Fixed {}
