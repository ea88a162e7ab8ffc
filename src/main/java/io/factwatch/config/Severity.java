package io.factwatch.config;

/** What a failure does. */
public enum Severity {
    /** Fails the job and alerts. */
    BLOCK,
    /** Alerts. */
    WARN,
    /** Is only recorded. */
    INFO
}
