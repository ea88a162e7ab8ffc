package io.factwatch.baseline;

/** Which departures from a baseline alert. Hard limits apply whatever the direction. */
public enum Direction {
    BOTH,
    /** Only rises alert. */
    UP,
    /** Only falls alert. */
    DOWN
}
