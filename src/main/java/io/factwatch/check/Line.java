package io.factwatch.check;

import io.factwatch.baseline.Figure;
import io.factwatch.common.Words;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One figure of one column and segment, through time.
 *
 * @param rows the rows that the figure is taken over, by day
 * @param value the figure on a day; for a share, only asked on days with rows. NaN where it is not known
 * @param since the first day on which the figure means anything, if that is later than the table's first
 * @param wording states the figure, such as "4,920 rows"
 */
record Line(
        @Nullable String column,
        String segment,
        Figure figure,
        List<Measure> measures,
        DaySeries rows,
        ToDoubleFunction<LocalDate> value,
        @Nullable LocalDate since,
        DoubleFunction<String> wording) {

    /** The share of a segment's rows that a counting measure counts. */
    static Line share(History history, @Nullable String column, String segment, Measure counted, String what) {
        Measure all = Measure.rows(counted.scope());
        DaySeries rows = history.series(all, segment);
        DaySeries part = history.series(counted, segment);
        return new Line(
                column,
                segment,
                Figure.SHARE,
                List.of(all, counted),
                rows,
                day -> part.on(day) / rows.on(day),
                firstDayOf(segment, rows),
                share -> what + " in " + Words.percent(share) + " of rows");
    }

    /** A count or a sum. */
    static Line amount(
            History history,
            @Nullable String column,
            String segment,
            Figure figure,
            Measure measure,
            DoubleFunction<String> wording) {
        Measure all = Measure.rows(measure.scope());
        DaySeries rows = history.series(all, segment);
        return new Line(
                column,
                segment,
                figure,
                List.of(all, measure),
                rows,
                history.series(measure, segment)::on,
                firstDayOf(segment, rows),
                wording);
    }

    Line from(LocalDate day) {
        return new Line(column, segment, figure, measures, rows, value, day, wording);
    }

    /** A new segment has no history yet, rather than a history of empty days. */
    static @Nullable LocalDate firstDayOf(String segment, DaySeries rows) {
        return segment.equals(Scope.UNSPLIT) ? null : rows.since().orElse(LocalDate.MAX);
    }
}
