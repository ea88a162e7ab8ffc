package io.factwatch.baseline;

import java.time.LocalDate;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a series besides its values.
 *
 * @param failed days that alerted in earlier runs and that nobody accepted; a share finds those within its
 *     series by itself
 * @param accepted days whose failure somebody accepted as intended
 * @param levelFrom the first day of an accepted new level; earlier days say nothing about later ones
 * @param alerting the days whose verdict alerts now; the others are only history being filled in
 * @param comparisons how many learned series the table judges each day, so that false alerts do not add up
 */
public record SeriesContext(
        QuietDays quietDays,
        Set<LocalDate> failed,
        Set<LocalDate> accepted,
        @Nullable LocalDate levelFrom,
        Set<LocalDate> alerting,
        int comparisons) {}
