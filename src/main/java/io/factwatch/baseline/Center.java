package io.factwatch.baseline;

/** How earlier days become one expected value. */
public enum Center {
    MEDIAN,
    MEAN
}
