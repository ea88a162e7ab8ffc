package io.factwatch.check;

/** The outcome of a check. */
public enum Status {
    PASS,
    FAIL,
    NOT_ENOUGH_HISTORY,
    NO_DATA,
    ERROR
}
