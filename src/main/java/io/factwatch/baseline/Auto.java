package io.factwatch.baseline;

/** A forecast learned from the series' own rhythm, trend and calendar, with a band from its own recent errors. */
public record Auto(Sensitivity sensitivity) implements Baseline {}
