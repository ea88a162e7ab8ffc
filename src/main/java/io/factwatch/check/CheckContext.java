package io.factwatch.check;

import io.factwatch.baseline.SeriesContext;
import io.factwatch.common.Field;
import io.factwatch.delta.Bookmark;
import io.factwatch.measure.DayColumn;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Measured;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one check is judged by.
 *
 * @param bookmark the version that was read; null if none could be pinned
 * @param hasCommits whether the table has a Delta history
 * @param slice the condition that the user narrowed the run to
 * @param measures the check's own, in the order in which it declared them
 */
public record CheckContext(
        StructType schema,
        @Nullable DayColumn day,
        @Nullable Bookmark bookmark,
        boolean hasCommits,
        Instant now,
        @Nullable String slice,
        DaysToJudge days,
        List<Measure> measures,
        Measured measured,
        SettledHistory settled,
        Answers answers,
        PastVerdicts past) {

    public History history() {
        return measured.history();
    }

    public Field field(String name) {
        return Field.resolve(schema, name);
    }

    public CheckContext with(Measured more, Answers answered) {
        return new CheckContext(
                schema, day, bookmark, hasCommits, now, slice, days, measures, more, settled, answered, past);
    }

    /** What a baseline has to know about one series: quiet days, earlier failures and what was accepted. */
    public SeriesContext forBaseline(@Nullable String column, @Nullable String segment, int comparisons) {
        Verdict.Subject series = new Verdict.Subject(column, segment, null);
        Set<LocalDate> accepted = past.acceptedDays(series);
        Set<LocalDate> failed = new HashSet<>(past.failedDays(series));
        failed.removeAll(accepted);
        Set<LocalDate> alerting = days.inFull();
        // Days that are judged again get their verdict from this run.
        failed.removeAll(alerting);
        return new SeriesContext(
                answers.quietDays(), failed, accepted, past.levelFrom(series).orElse(null), alerting, comparisons);
    }
}
