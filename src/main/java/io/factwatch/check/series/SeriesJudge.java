package io.factwatch.check.series;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.factwatch.baseline.Judgement;
import io.factwatch.baseline.MetricKind;
import io.factwatch.baseline.QuietDays;
import io.factwatch.baseline.Rule;
import io.factwatch.baseline.Series;
import io.factwatch.baseline.SeriesContext;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Coverage;
import io.factwatch.check.DaysToJudge;
import io.factwatch.check.Seen;
import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import io.factwatch.config.TableConfig;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.Days;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Offenders;
import io.factwatch.measure.Scope;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the series of a per-day check on the days that were chosen for it, and words the verdicts. */
public final class SeriesJudge {
    private static final int LEAST_HISTORY_DAYS = 14;

    /** Bounds the results that a first run writes for one check, however many columns and segments it has. */
    private static final int MOST_HISTORY_RESULTS = 40_000;

    /** A segment is judged as empty for this long after its last rows, and then let go. */
    private static final int VANISHED_DAYS = 28;

    /** A day that was odd before it changed is news only if it is this much further from what is expected. */
    private static final double WORSE = 1.1;

    private final TableConfig table;
    private final Scope scope;
    private final Thresholds thresholds;
    private final Rule rule;
    private final CheckContext context;
    private final DaysToJudge days;
    private final int comparisons;
    private final boolean daily;

    /** {@code comparisons} is the number of series that the check has. */
    public SeriesJudge(
            TableConfig table,
            Scope scope,
            Thresholds thresholds,
            CheckContext context,
            DaysToJudge days,
            int comparisons) {
        this.table = table;
        this.scope = scope;
        this.thresholds = thresholds;
        this.rule = thresholds.rule();
        this.context = context;
        this.days = days;
        this.comparisons = comparisons;
        this.daily = table.day() != null;
    }

    /** As many of the days of history as this many series can afford, and those that lead up to the newest. */
    public NavigableSet<LocalDate> historyDays() {
        int most = Math.max(LEAST_HISTORY_DAYS, MOST_HISTORY_RESULTS / Math.max(1, comparisons));
        DaySeries rows = context.history().rows();
        return Stream.concat(
                        days.history().descendingSet().stream()
                                .dropWhile(day -> rows.on(day) == 0)
                                .limit(most),
                        days.history().headSet(days.newest(), true).descendingSet().stream()
                                .limit(LEAST_HISTORY_DAYS))
                .collect(toCollection(TreeSet::new));
    }

    public List<Verdict> judge(MetricSeries series, Set<LocalDate> historyDays) {
        MetricSeries.Values now = series.reader().apply(context.history());
        NavigableSet<LocalDate> full = days.inFull();
        historyDays.stream()
                .filter(day -> !context.settled().restated().contains(day))
                .forEach(full::add);
        full.removeIf(day -> isOutsideSegment(series, now, day));
        NavigableMap<LocalDate, Verdict.Builder> verdicts = againstBaseline(series, now, full);
        Set<LocalDate> failedBefore = context.past().failedDays(series.subject(null));
        days.days().forEach((day, why) -> {
            if (why.depth() == Coverage.Depth.BASELINE || isOutsideSegment(series, now, day)) {
                return;
            }
            boolean breaks = breaks(series, now, day, why.depth());
            boolean awaited = why.reason() != DaysToJudge.Reason.RECHECK
                    || failedBefore.contains(day)
                    || context.past().isOpen(series.subject(day));
            if (!verdicts.containsKey(day) && (breaks || awaited)) {
                verdicts.put(day, againstLimits(series, now, day, why));
            }
        });
        List<Verdict> all = new ArrayList<>();
        verdicts.forEach((day, verdict) -> all.add(finish(verdict, series, now, day, daily ? day : null)));
        if (daily) {
            outsideCalendar(series, now).ifPresent(all::add);
        }
        return all;
    }

    /** The days on which a share is above its ceiling, so that the rows behind it are worth listing. */
    public Set<LocalDate> daysOverCeiling(MetricSeries series) {
        MetricSeries.Values now = series.reader().apply(context.history());
        Double max = rule.max();
        return Stream.concat(days.days().keySet().stream(), now.rows().daysOutsideCalendar().stream())
                .filter(day -> max != null && series.valueOn(now, day) > max)
                .collect(toSet());
    }

    private boolean breaks(MetricSeries series, MetricSeries.Values values, LocalDate day, Coverage.Depth depth) {
        boolean nothingThere = values.rows().on(day) == 0 && (series.needsRows() || depth == Coverage.Depth.ROWS);
        double value = nothingThere ? 0 : values.value().applyAsDouble(day);
        // A ratio of rows that are still coming says little until they are all there.
        return !nothingThere
                && !(Double.isNaN(value) && series.needsRows() && depth == Coverage.Depth.ROWS)
                && thresholds.breaks(depth, series, value);
    }

    private boolean isOutsideSegment(MetricSeries series, MetricSeries.Values values, LocalDate day) {
        if (series.segment().equals(Scope.UNSPLIT) || values.rows().on(day) > 0) {
            return false;
        }
        LocalDate first = values.rows().since().orElse(LocalDate.MAX);
        boolean longGone = values.rows().lastUpTo(day).orElse(first).isBefore(day.minusDays(VANISHED_DAYS));
        boolean hadRows =
                series.reader().apply(context.settled().earlier()).rows().on(day) > 0
                        || context.past().blockingSince(series.subject(day)).isPresent();
        return !hadRows && (day.isBefore(first) || longGone);
    }

    private SeriesBaseline baseline(MetricSeries series) {
        return new SeriesBaseline(series, rule, context, comparisons, daily);
    }

    private NavigableMap<LocalDate, Verdict.Builder> againstBaseline(
            MetricSeries series, MetricSeries.Values now, NavigableSet<LocalDate> due) {
        NavigableMap<LocalDate, Verdict.Builder> verdicts = new TreeMap<>();
        Map<LocalDate, Judgement> judgements = baseline(series).judge(now, due);
        for (LocalDate day : due) {
            Judgement judgement =
                    daily ? judgements.get(day) : unlessStillBlocking(series, now, day, judgements.get(day));
            verdicts.put(day, judgement == null ? unjudged(series, now, day) : judged(series, now, day, judgement));
        }
        return verdicts;
    }

    /** A table without days gets a new figure each night, which would teach its baseline that a fault is usual. */
    private @Nullable Judgement unlessStillBlocking(
            MetricSeries series, MetricSeries.Values now, LocalDate day, @Nullable Judgement today) {
        Optional<Instant> since = context.past().blockingSince(series.subject(null));
        if (today == null || today.failed() || since.isEmpty()) {
            return today;
        }
        LocalDate then = LocalDate.ofInstant(since.get(), table.policy().zone());
        return baseline(series)
                .judge(now, new Series.Point(then, today.observed(), now.rows().on(day)))
                .filter(again -> again.outcome() != Judgement.Outcome.WITHIN)
                .orElse(today);
    }

    private Verdict.Builder judged(MetricSeries series, MetricSeries.Values now, LocalDate day, Judgement judgement) {
        String opening = opening(series, day, judgement.observed());
        if (!judgement.failed() && baseline(series).isForgottenOutage(now, day)) {
            String last =
                    now.rows().lastUpTo(day).map(newest -> "since " + newest).orElse("on any earlier day");
            return Verdict.of(Status.FAIL, opening + ", and none " + last).observed(judgement.observed());
        }
        Verdict.Builder verdict = Sentences.judged(opening, judgement, series.figure() == MetricKind.SHARE);
        if (!judgement.failed() || judgement.brokeLimit() || context.past().isOpen(series.subject(day))) {
            return verdict;
        }
        if (DaysToJudge.isOneOfMany(day, context.settled().restated()) && !days.blocks()) {
            return verdict.severity(Severity.INFO).adding("the table's restatement covers this");
        }
        return wasAsOdd(series, day, judgement)
                ? verdict.severity(Severity.INFO).adding("the day was just as unusual before its rows changed")
                : verdict;
    }

    /** A few erased rows, or a repair, do not make news of a day that was judged long ago. */
    private boolean wasAsOdd(MetricSeries series, LocalDate day, Judgement judgement) {
        DaysToJudge.Day why = days.days().get(day);
        Double expected = judgement.expected();
        if (why == null || why.reason() != DaysToJudge.Reason.CHANGED || expected == null) {
            return false;
        }
        double then = series.valueOn(series.reader().apply(context.settled().earlier()), day) - expected;
        double now = judgement.observed() - expected;
        return then * now > 0 && Math.abs(now) <= Math.abs(then) * WORSE;
    }

    private Verdict.Builder unjudged(MetricSeries series, MetricSeries.Values now, LocalDate day) {
        if (now.rows().on(day) == 0) {
            return Verdict.of(
                    Status.NO_DATA,
                    table.key() + " has no rows" + place(series, day)
                            + (series.figure() == MetricKind.SHARE ? " to take a share of" : " to measure"));
        }
        return Verdict.of(
                        Status.FAIL,
                        opening(series, day, now.value().applyAsDouble(day)) + ", which is not a finite number")
                .depth(thresholds.limits().isPresent() ? Coverage.Depth.LIMITS : Coverage.Depth.BASELINE);
    }

    private Verdict.Builder againstLimits(
            MetricSeries series, MetricSeries.Values now, LocalDate day, DaysToJudge.Day why) {
        double value = series.valueOn(now, day);
        boolean breaks = breaks(series, now, day, why.depth());
        if (!Double.isFinite(value)) {
            return breaks
                    ? unjudged(series, now, day).depth(why.depth())
                    : Verdict.of(Status.NO_DATA, table.key() + " has nothing to judge" + place(series, day))
                            .depth(why.depth());
        }
        if (!breaks
                && why.excuse() != null
                && (thresholds.learns()
                        || now.rows().on(day) == 0
                        || thresholds.breaks(Coverage.Depth.LIMITS, series, value))) {
            return Verdict.of(Status.NO_DATA, opening(series, day, value))
                    .observed(value)
                    .depth(why.depth())
                    .adding("not judged, because " + why.excuse());
        }
        Series single = new Series(series.figure(), List.of(series.point(now, day)));
        Judgement judgement = thresholds
                .limitsAt(why.depth(), series)
                .judge(
                        single,
                        new TreeSet<>(Set.of(day)),
                        new SeriesContext(QuietDays.NONE, Set.of(), Set.of(), null, Set.of(), 1))
                .firstEntry()
                .getValue();
        return Sentences.judged(opening(series, day, value), judgement, series.figure() == MetricKind.SHARE)
                .depth(why.depth());
    }

    /** Rows that no result can name a day for get one verdict between them, while they break a limit. */
    private Optional<Verdict> outsideCalendar(MetricSeries series, MetricSeries.Values now) {
        List<LocalDate> broken = now.rows().daysOutsideCalendar().stream()
                .filter(day -> breaks(series, now, day, Coverage.Depth.ROWS))
                .toList();
        return broken.stream().findFirst().map(day -> {
            Verdict.Builder verdict = againstLimits(
                    series, now, day, new DaysToJudge.Day(DaysToJudge.Reason.DUE, Coverage.Depth.ROWS, null));
            Verdict.Builder finished = finish(verdict, series, now, day, null).toBuilder();
            return series.counted()
                    .map(counted -> finished.seen(seen(series, counted, broken)))
                    .orElse(finished)
                    .adding(
                            broken.size() > 1
                                    ? "the same holds for " + Words.count(broken.size() - 1L, "more day")
                                            + " outside the calendar"
                                    : null)
                    .build();
        });
    }

    private Verdict finish(
            Verdict.Builder builder,
            MetricSeries series,
            MetricSeries.Values now,
            LocalDate day,
            @Nullable LocalDate filedUnder) {
        Verdict verdict = builder.about(series.column(), Scope.label(series.segment()), filedUnder)
                .rows((long) now.rows().on(day))
                .detail(
                        "split_by",
                        scope.by().isEmpty()
                                ? null
                                : scope.by().stream().map(Scope.Split::name).collect(joining(", ")))
                .build();
        Double observed = verdict.observed();
        if (verdict.status() != Status.FAIL
                || verdict.coverage().depth() == Coverage.Depth.BASELINE
                || observed == null) {
            return verdict;
        }
        builder.depth(breaks(series, now, day, Coverage.Depth.ROWS) ? Coverage.Depth.ROWS : Coverage.Depth.LIMITS);
        series.counted()
                .filter(unused -> !verdict.isLow())
                .ifPresent(counted -> builder.seen(seen(series, counted, List.of(day))));
        return thresholds
                .escalate(builder, observed, series.figure() == MetricKind.SHARE ? Words::percent : Words::number)
                .build();
    }

    private Seen seen(MetricSeries series, Measure counted, List<LocalDate> on) {
        return new Seen.Rows(Offenders.stored(context.history(), counted, series.segment(), on));
    }

    private String opening(MetricSeries series, LocalDate day, double value) {
        return table.key() + " has " + series.wording().apply(value) + place(series, day);
    }

    private String place(MetricSeries series, LocalDate day) {
        String by = scope.by().stream().map(Scope.Split::name).collect(joining(", "));
        // A series may be split further than its check, as by the values of a column.
        String own =
                Scope.depth(series.segment()) > scope.by().size() ? Scope.parent(series.segment()) : series.segment();
        String segment =
                by.isEmpty() || series.segment().equals(Scope.UNSPLIT) ? "" : " for " + by + " = " + Scope.label(own);
        return Sentences.filter(scope.where())
                + segment
                + (!daily ? "" : day.equals(Days.UNDATED) ? " among its rows without a day" : " on " + Words.day(day));
    }
}
