package io.factwatch.check;

import static java.util.stream.Collectors.joining;

import io.factwatch.baseline.Figure;
import io.factwatch.baseline.Statistics;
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
    private final Evidence evidence;

    SegmentBlame(TableConfig table, Evidence evidence) {
        this.table = table;
        this.evidence = evidence;
    }

    /** The table's declared segments. One that it lacks is left to {@code validate}, and costs no verdict. */
    public static List<Scope.Split> splits(Target target, TableConfig table) {
        return table.segments().stream()
                .flatMap(name -> Field.find(target.table().schema(), name).stream())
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

    Verdict explain(Line line, Verdict verdict) {
        LocalDate day = verdict.day();
        if (verdict.status() != Status.FAIL
                || day == null
                || line.measures().size() != 2
                || !evidence.days().judged().contains(day)) {
            return verdict;
        }
        List<LocalDate> usualDays = usualDays(line, day);
        List<Scope.Split> splits = splits(evidence, table).stream()
                .filter(split -> !measures(line.measures(), split).isEmpty()
                        && evidence.isMeasured(measures(line.measures(), split)))
                .toList();
        if (usualDays.isEmpty() || splits.isEmpty()) {
            return verdict;
        }
        Optional<Blame> best = splits.stream()
                .flatMap(split -> blames(line, split, day, usualDays))
                .filter(blame -> blame.explained > MOST && blame.excess() >= STANDS_OUT)
                .max(Comparator.comparingDouble(Blame::excess));
        if (best.isEmpty()) {
            return verdict.toBuilder()
                    .adding("no one " + splits.stream().map(Scope.Split::name).collect(joining(" or "))
                            + " explains the change")
                    .detail("cause_segment", "none")
                    .build();
        }
        Part part = best.get().part;
        double explained = Math.min(1, best.get().explained);
        DoubleFunction<String> format = line.figure() == Figure.SHARE ? Words::percent : Words::number;
        return verdict.toBuilder()
                .adding(part.label + " explains " + Words.percent(Math.round(explained * 100) / 100.0)
                        + " of the change, with " + format.apply(part.observed) + " against its usual "
                        + format.apply(part.usual))
                .detail("cause_segment", part.label)
                .detail("cause_share", explained)
                .build();
    }

    /** Earlier same weekdays with rows, or else the days just before. */
    private List<LocalDate> usualDays(Line line, LocalDate day) {
        Set<LocalDate> failed =
                evidence.context(line.column(), Scope.label(line.segment()), 1).failed();
        IntFunction<List<LocalDate>> every = step -> IntStream.rangeClosed(1, MOST_WEEKS_BACK)
                .mapToObj(back -> day.minusDays((long) back * step))
                .filter(earlier -> line.rows().on(earlier) > 0 && !failed.contains(earlier))
                .limit(DAYS_COMPARED)
                .toList();
        return every.apply(7).isEmpty() ? every.apply(1) : every.apply(7);
    }

    private Stream<Blame> blames(Line line, Scope.Split split, LocalDate day, List<LocalDate> usualDays) {
        History history = evidence.history();
        List<Measure> parted = measures(line.measures(), split);
        double allRows = median(usualDays, line.rows()::on);
        List<Part> parts = history.segments(parted.get(0).scope()).stream()
                .filter(segment -> Scope.parent(segment).equals(line.segment()))
                .map(segment -> {
                    DaySeries rows = history.series(parted.get(0), segment);
                    DaySeries amount = history.series(parted.get(1), segment);
                    String label = split.name() + " = " + Scope.lastValue(segment);
                    double weight = median(usualDays, rows::on) / allRows;
                    if (line.figure() != Figure.SHARE) {
                        double usual = median(usualDays, amount::on);
                        return new Part(label, amount.on(day) - usual, weight, amount.on(day), usual);
                    }
                    ToDoubleFunction<LocalDate> share =
                            each -> rows.on(each) == 0 ? 0 : amount.on(each) / rows.on(each);
                    // Its part of the whole share, which also moves when the segment grows or shrinks.
                    ToDoubleFunction<LocalDate> part =
                            each -> amount.on(each) / line.rows().on(each);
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
