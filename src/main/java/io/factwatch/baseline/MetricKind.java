package io.factwatch.baseline;

/** What kind of number a series holds, which decides how it varies by chance. */
public enum MetricKind {
    /** Rows: never negative, subject to counting noise, and 0 on an empty day. */
    COUNT,
    /** An amount added up over a day's rows: any sign, and 0 on an empty day. */
    SUM,
    /** A fraction of a day's rows, from 0 to 1. An empty day has none. */
    SHARE,
    /** A reading that is not tied to a day's rows, such as a table's growth: any sign, and days may be missing. */
    LEVEL
}
