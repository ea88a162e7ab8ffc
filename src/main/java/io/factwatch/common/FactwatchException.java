package io.factwatch.common;

/** A fault whose message names its cause in words for the user. */
public class FactwatchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public FactwatchException(String message) {
        super(message);
    }

    public FactwatchException(String message, Throwable cause) {
        super(message, cause);
    }
}
