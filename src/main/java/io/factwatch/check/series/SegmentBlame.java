package io.factwatch.check.series;

import static java.util.stream.Collectors.joining;

import io.factwatch.baseline.MetricKind;
import io.factwatch.baseline.Statistics;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.common.Field;
import io.factwatch.common.Words;
import io.factwatch.config.TableConfig;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** Finds, in stored history, the one segment that explains most of a failed day's change. */
public final class SegmentBlame {
    private static final int DAYS_COMPARED = 4;
    private static final int MOST_WEEKS_BACK = 12;
    private static final double MOST = 0.5;

    /** A segment stands out only if it has this much more of the change than it has of the rows. */
    private static final double STANDS_OUT = 0.1;

    private record Part(String label, double change, double weight, double observed, double usual) {}

    private record Blame(Part part, double explained) {
        double excess() {
            return Math.min(1, explained) - part.weight;
        }
    }

    private final TableConfig table;
    private final CheckContext context;

    SegmentBlame(TableConfig table, CheckContext context) {
        this.table = table;
        this.context = context;
    }

    /** The table's declared segments. One that it lacks is left to {@code validate}, and costs no verdict. */
    public static List<Scope.Split> splits(StructType schema, TableConfig table) {
        return table.segments().stream()
                .flatMap(name -> Field.find(schema, name).stream())
                .map(Scope.Split::of)
                .toList();
    }

    /** What the shared scan has to take besides a check's own measures. */
    public static List<Measure> measures(List<Measure> own, Scope.Split split) {
        return own.stream()
                .filter(measure -> measure.scope().by().stream()
                        .noneMatch(by -> by.definition().equals(split.definition())))
                .map(measure -> measure.splitBy(split))
                .toList();
    }

    Verdict explain(MetricSeries series, Verdict verdict) {
        LocalDate day = verdict.day();
        if (verdict.status() != Status.FAIL
                || day == null
                || series.measures().size() != 2
                || !context.days().days().containsKey(day)) {
            return verdict;
        }
        List<LocalDate> usualDays = usualDays(series, day);
        List<Scope.Split> splits = splits(context.schema(), table).stream()
                .filter(split -> !measures(series.measures(), split).isEmpty()
                        && context.measured().measures().containsAll(measures(series.measures(), split)))
                .toList();
        if (usualDays.isEmpty() || splits.isEmpty()) {
            return verdict;
        }
        Optional<Blame> best = splits.stream()
                .flatMap(split -> blames(series, split, day, usualDays))
                .filter(blame -> blame.explained > MOST && blame.excess() >= STANDS_OUT)
                .max(Comparator.comparingDouble(Blame::excess));
        if (best.isEmpty()) {
            return verdict.toBuilder()
                    .adding("no single "
                            + splits.stream().map(Scope.Split::name).collect(joining(" or ")) + " explains the change")
                    .detail("cause_segment", "none")
                    .build();
        }
        Part part = best.get().part;
        double explained = Math.min(1, best.get().explained);
        DoubleFunction<String> format = series.figure() == MetricKind.SHARE ? Words::percent : Words::number;
        return verdict.toBuilder()
                .cause(part.label + " explains " + Words.percent(Math.round(explained * 100) / 100.0)
                        + " of the change, with " + format.apply(part.observed) + " against its usual "
                        + format.apply(part.usual))
                .detail("cause_segment", part.label)
                .detail("cause_share", explained)
                .build();
    }

    /** Earlier same weekdays with rows, or else the days just before. */
    private List<LocalDate> usualDays(MetricSeries series, LocalDate day) {
        DaySeries rows = series.reader().apply(context.settled().baseline()).rows();
        Set<LocalDate> failed = context.forBaseline(series.column(), Scope.label(series.segment()), 1)
                .failed();
        IntFunction<List<LocalDate>> every = step -> IntStream.rangeClosed(1, MOST_WEEKS_BACK)
                .mapToObj(back -> day.minusDays((long) back * step))
                .filter(earlier -> rows.on(earlier) > 0 && !failed.contains(earlier))
                .limit(DAYS_COMPARED)
                .toList();
        return every.apply(7).isEmpty() ? every.apply(1) : every.apply(7);
    }

    private Stream<Blame> blames(MetricSeries series, Scope.Split split, LocalDate day, List<LocalDate> usualDays) {
        History history = context.history()
                .overlaid(context.settled()
                        .baseline()
                        .excerpt(Set.copyOf(context.settled().restated().isEmpty() ? List.of() : usualDays)));
        DaySeries all = series.reader().apply(history).rows();
        List<Measure> parted = measures(series.measures(), split);
        double allRows = median(usualDays, all::on);
        List<Part> parts = history.segments(parted.get(0).scope()).stream()
                .filter(segment -> Scope.parent(segment).equals(series.segment()))
                .map(segment -> {
                    DaySeries rows = history.series(parted.get(0), segment);
                    DaySeries amount = history.series(parted.get(1), segment);
                    String label = split.name() + " = " + Scope.lastValue(segment);
                    double weight = median(usualDays, rows::on) / allRows;
                    if (series.figure() != MetricKind.SHARE) {
                        double usual = median(usualDays, amount::on);
                        return new Part(label, amount.on(day) - usual, weight, amount.on(day), usual);
                    }
                    ToDoubleFunction<LocalDate> share =
                            each -> rows.on(each) == 0 ? 0 : amount.on(each) / rows.on(each);
                    // Its part of the whole share, which also moves when the segment grows or shrinks.
                    ToDoubleFunction<LocalDate> part = each -> amount.on(each) / all.on(each);
                    return new Part(
                            label,
                            part.applyAsDouble(day) - median(usualDays, part),
                            weight,
                            share.applyAsDouble(day),
                            median(usualDays, share));
                })
                .toList();
        double total = parts.stream().mapToDouble(Part::change).sum();
        return parts.stream().filter(unused -> total != 0).map(part -> new Blame(part, part.change / total));
    }

    private static double median(List<LocalDate> days, ToDoubleFunction<LocalDate> value) {
        return Statistics.median(days.stream().mapToDouble(value).toArray());
    }
}
