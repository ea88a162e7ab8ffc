package io.factwatch.baseline;

/** How readily a learned baseline alerts. */
public enum Sensitivity {
    LOW,
    MEDIUM,
    HIGH
}
