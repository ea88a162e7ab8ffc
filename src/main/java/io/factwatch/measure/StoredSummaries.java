package io.factwatch.measure;

import io.factwatch.delta.Bookmark;
import java.time.LocalDate;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The summaries that are kept for one check.
 *
 * @param definition which rows they are of; summaries under another definition are not reused
 * @param bookmark the version that they were last brought up to
 * @param days the days that were summarized, whether or not they had values
 * @param columns the columns that were
 * @param packed by segment and column
 * @param drift how many rows a day has gained and lost since it was summarized, where that was too few to read it again
 */
public record StoredSummaries(
        String definition,
        @Nullable Bookmark bookmark,
        Set<LocalDate> days,
        Set<String> columns,
        Map<String, Map<String, byte[]>> packed,
        Map<LocalDate, Long> drift) {
    public StoredSummaries {
        // Not every store has it.
        drift = Objects.requireNonNullElse(drift, Map.of());
    }
}
