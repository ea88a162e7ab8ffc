package io.factwatch.delta;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** How many rows commits added and removed. An update counts as both. */
record RowCounts(long gained, long lost) {
    static final RowCounts NONE = new RowCounts(0, 0);

    /** A commit's own account. Empty where it gives none, or where a change data feed may not show all that it did. */
    static Optional<RowCounts> of(String operation, RowEffect effect, Map<String, String> metrics) {
        if (Operations.KEEP_ROWS.contains(operation)) {
            return Optional.of(NONE);
        }
        Function<String, Long> metric = name -> Long.parseLong(metrics.getOrDefault(name, ""));
        try {
            return Optional.ofNullable(
                    switch (operation) {
                        case "WRITE", "STREAMING UPDATE", "COPY INTO" ->
                            effect.removes() ? null : new RowCounts(metric.apply("numOutputRows"), 0);
                        case "MERGE" ->
                            updating(metric.apply("numTargetRowsUpdated"))
                                    .plus(new RowCounts(
                                            metric.apply("numTargetRowsInserted"),
                                            metric.apply("numTargetRowsDeleted")));
                        case "UPDATE" -> updating(metric.apply("numUpdatedRows"));
                        case "DELETE" -> new RowCounts(0, metric.apply("numDeletedRows"));
                        default -> null;
                    });
        } catch (NumberFormatException unreported) {
            return Optional.empty();
        }
    }

    private static RowCounts updating(long rows) {
        return new RowCounts(rows, rows);
    }

    RowCounts plus(RowCounts other) {
        return new RowCounts(gained + other.gained, lost + other.lost);
    }

    long total() {
        return gained + lost;
    }
}
