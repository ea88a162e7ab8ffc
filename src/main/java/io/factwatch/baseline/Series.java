package io.factwatch.baseline;

import java.time.LocalDate;
import java.util.List;

/**
 * One figure by day, oldest first. Counts and sums list their empty days as 0; a day that is absent is unknown.
 */
public record Series(MetricKind figure, List<Point> points) {
    /** A day's figure and the number of rows that it was taken over. */
    public record Point(LocalDate day, double value, double rows) {}
}
