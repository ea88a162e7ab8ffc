package io.factwatch.common;

/** The request or the config is wrong, so trying again cannot help. */
public class UsageException extends FactwatchException {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        super(message);
    }
}
