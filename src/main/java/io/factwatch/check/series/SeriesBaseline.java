package io.factwatch.check.series;

import static java.util.stream.Collectors.toCollection;

import io.factwatch.baseline.Direction;
import io.factwatch.baseline.Fixed;
import io.factwatch.baseline.Judgement;
import io.factwatch.baseline.MetricKind;
import io.factwatch.baseline.Rule;
import io.factwatch.baseline.Series;
import io.factwatch.check.CheckContext;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.Days;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Holds the days of one series against its rule. */
record SeriesBaseline(MetricSeries series, Rule rule, CheckContext context, int comparisons, boolean daily) {
    private static final int OUTAGE_DAYS = 7;

    /** Each day has its own present value, and is compared with days as they stood before any open restatement. */
    Map<LocalDate, Judgement> judge(MetricSeries.Values now, NavigableSet<LocalDate> due) {
        Set<LocalDate> restated = context.settled().restated();
        MetricSeries.Values base = restated.isEmpty()
                ? now
                : series.reader().apply(context.settled().baseline());
        NavigableSet<LocalDate> unchanged = new TreeSet<>(due);
        unchanged.removeIf(day ->
                restated.contains(day) && Double.compare(series.valueOn(now, day), series.valueOn(base, day)) != 0);
        Map<LocalDate, Judgement> judgements = new HashMap<>(judge(base, unchanged, null));
        due.stream()
                .filter(day -> !unchanged.contains(day))
                .forEach(day ->
                        judge(base, series.point(now, day)).ifPresent(judgement -> judgements.put(day, judgement)));
        return judgements;
    }

    /** One day, with this value in place of its own. */
    Optional<Judgement> judge(MetricSeries.Values values, Series.Point instead) {
        return Optional.ofNullable(
                judge(values, new TreeSet<>(Set.of(instead.day())), instead).get(instead.day()));
    }

    /** The rule gets only the days that can matter to the due ones, so a stray date centuries back costs nothing. */
    private Map<LocalDate, Judgement> judge(
            MetricSeries.Values values, NavigableSet<LocalDate> due, Series.@Nullable Point instead) {
        LocalDate since = series.since();
        if (since != null && due.lower(since) != null && due.ceiling(since) != null) {
            // Days from before the series began are no history of the later ones.
            Map<LocalDate, Judgement> both = new HashMap<>(judge(values, due.headSet(since, false), instead));
            both.putAll(judge(values, due.tailSet(since, true), instead));
            return both;
        }
        List<Series.Point> points = new ArrayList<>();
        DaySeries measured = context.history().rows();
        LocalDate start = start();
        LocalDate reached = LocalDate.MIN;
        for (LocalDate last : due) {
            LocalDate from =
                    Days.later(Days.later(reached, last.minusDays(rule.lookbackDays())), Days.earlier(start, last));
            Days.between(from, last)
                    .filter(day -> daily || measured.on(day) > 0 || day.equals(last))
                    .map(day -> instead != null && instead.day().equals(day) ? instead : series.point(values, day))
                    .filter(point -> Double.isFinite(point.value()))
                    .forEach(points::add);
            reached = last.plusDays(1);
        }
        NavigableSet<LocalDate> known =
                points.stream().map(Series.Point::day).filter(due::contains).collect(toCollection(TreeSet::new));
        return known.isEmpty()
                ? Map.of()
                : rule.judge(
                        new Series(series.figure(), points),
                        known,
                        context.forBaseline(series.column(), Scope.label(series.segment()), comparisons));
    }

    private LocalDate start() {
        LocalDate start = Objects.requireNonNullElse(
                context.settled().baseline().start(), context.days().newest());
        return series.since() == null ? start : Days.later(start, series.since());
    }

    /** An outage so long that the baseline no longer sees any rows before it. */
    boolean isForgottenOutage(MetricSeries.Values now, LocalDate day) {
        LocalDate horizon = day.minusDays(Math.max(OUTAGE_DAYS, rule.lookbackDays()));
        return series.figure() == MetricKind.COUNT
                && !(rule.baseline() instanceof Fixed)
                && rule.direction() != Direction.UP
                && now.rows().since().isPresent()
                && start().isBefore(day.minusDays(OUTAGE_DAYS))
                && now.rows()
                        .lastUpTo(day)
                        .filter(last -> !last.isBefore(horizon))
                        .isEmpty()
                && context.past().levelFrom(series.subject(null)).isEmpty();
    }
}
