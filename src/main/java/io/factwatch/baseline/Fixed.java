package io.factwatch.baseline;

/** No comparison with history: only the rule's floor and ceiling apply. */
public record Fixed() implements Baseline {}
