package io.factwatch.baseline;

/** A baseline at work on one history. */
@FunctionalInterface
interface Forecast {
    /** The band for the point at {@code index}, from earlier points only. Indexes are asked for in rising order. */
    Band bandAt(int index);
}
