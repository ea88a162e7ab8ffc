package io.factwatch.check;

/** The outcome of a check. */
public enum Status {
    PASS,
    FAIL,
    NOT_ENOUGH_HISTORY,
    NO_DATA,
    ERROR;

    /** Whether something is wrong, with the table or with its check. */
    public boolean isTrouble() {
        return this == FAIL || this == ERROR;
    }
}
