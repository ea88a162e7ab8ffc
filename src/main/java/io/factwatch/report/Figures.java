package io.factwatch.report;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/**
 * What the page holds of one table's results.
 *
 * @param strip the newest days, for the table's line in the list
 * @param json what the page's script draws when the table is opened
 */
record Figures(List<Day> strip, String json) {
    /** How one day stands. */
    record Day(LocalDate day, Health health) {
        Map<String, Object> view() {
            return Map.of("day", day, "health", health.view());
        }
    }
}
