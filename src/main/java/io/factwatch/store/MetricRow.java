package io.factwatch.store;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A result with the bookkeeping that decides whether it is current and open.
 *
 * @param definition changes when the check's earlier results stop being comparable
 * @param closesAt when a day's failure stops alerting, once a later day has been judged
 */
public record MetricRow(
        Result result,
        Sequence sequence,
        String definition,
        @Nullable Instant openedAt,
        @Nullable Instant closesAt) {
    public MetricRow with(Result other) {
        return new MetricRow(other, sequence, definition, openedAt, closesAt);
    }

    Map<String, @Nullable Object> columns() {
        Map<String, @Nullable Object> columns = result.columns();
        columns.put("opened_at", openedAt);
        columns.put("closes_at", closesAt);
        columns.put("definition", definition);
        columns.put("sequence", sequence.text());
        return columns;
    }
}
