package io.factwatch.check.series;

import io.factwatch.baseline.MetricKind;
import io.factwatch.baseline.Series;
import io.factwatch.check.Verdict;
import io.factwatch.common.Words;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One metric of one column and segment, through time.
 *
 * @param measures what it is made from
 * @param reader takes its values from a history
 * @param needsRows whether a day without rows has no value, rather than 0
 * @param grows whether it rises as a day fills, as a count does
 * @param since the first day on which the metric means anything, if that is later than the table's first
 * @param wording states a value, such as "4,920 rows"
 */
public record MetricSeries(
        @Nullable String column,
        String segment,
        MetricKind figure,
        List<Measure> measures,
        Function<History, Values> reader,
        boolean needsRows,
        boolean grows,
        @Nullable LocalDate since,
        DoubleFunction<String> wording) {

    /**
     * The series as one history has it.
     *
     * @param rows the rows that the metric is taken over, by day
     * @param value the metric on a day; NaN where it is not known
     */
    public record Values(DaySeries rows, ToDoubleFunction<LocalDate> value) {}

    /** The share of a segment's rows that a counting measure counts. */
    public static MetricSeries share(
            History history, @Nullable String column, String segment, Measure counted, String what) {
        Measure all = Measure.rows(counted.scope());
        return new MetricSeries(
                column,
                segment,
                MetricKind.SHARE,
                List.of(all, counted),
                source -> shareOf(source.series(counted, segment), source.series(all, segment)),
                true,
                false,
                firstDayOf(segment, history.series(all, segment)),
                share -> what + " in " + Words.percent(share) + " of rows");
    }

    public static Values shareOf(DaySeries part, DaySeries rows) {
        return new Values(rows, day -> part.on(day) / rows.on(day));
    }

    /** A count or a sum. */
    public static MetricSeries amount(
            History history,
            @Nullable String column,
            String segment,
            MetricKind figure,
            Measure measure,
            DoubleFunction<String> wording) {
        Measure all = Measure.rows(measure.scope());
        return new MetricSeries(
                column,
                segment,
                figure,
                List.of(all, measure),
                source -> new Values(source.series(all, segment), source.series(measure, segment)::on),
                false,
                true,
                firstDayOf(segment, history.series(all, segment)),
                wording);
    }

    public MetricSeries from(LocalDate day) {
        return new MetricSeries(column, segment, figure, measures, reader, needsRows, grows, day, wording);
    }

    public MetricSeries onlyWithRows(boolean growing) {
        return new MetricSeries(column, segment, figure, measures, reader, true, growing, since, wording);
    }

    /** A new segment has no history yet, rather than a history of empty days. */
    public static @Nullable LocalDate firstDayOf(String segment, DaySeries rows) {
        return segment.equals(Scope.UNSPLIT) ? null : rows.since().orElse(LocalDate.MAX);
    }

    double valueOn(Values values, LocalDate day) {
        return needsRows && values.rows.on(day) == 0 ? Double.NaN : values.value.applyAsDouble(day);
    }

    Series.Point point(Values values, LocalDate day) {
        return new Series.Point(day, valueOn(values, day), values.rows.on(day));
    }

    Verdict.Subject subject(@Nullable LocalDate day) {
        return new Verdict.Subject(column, Scope.label(segment), day);
    }

    /** For a share of rows, the measure that counts them. */
    Optional<Measure> counted() {
        return figure == MetricKind.SHARE && measures.size() == 2 ? Optional.of(measures.get(1)) : Optional.empty();
    }
}
