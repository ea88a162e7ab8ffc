package io.factwatch.check.type;

import io.factwatch.baseline.Auto;
import io.factwatch.baseline.Direction;
import io.factwatch.baseline.MetricKind;
import io.factwatch.baseline.Rule;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Findings;
import io.factwatch.check.Need;
import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.check.series.DailyCheck;
import io.factwatch.check.series.MetricSeries;
import io.factwatch.check.series.RuleSettings;
import io.factwatch.check.series.Sentences;
import io.factwatch.check.series.SeriesJudge;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.grain.Duplicates;
import io.factwatch.grain.Key;
import io.factwatch.grain.Suspects;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.Days;
import io.factwatch.measure.DistinctKeys;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Surplus rows over rows, for a day or a window of days. A sketch settles it only when clear of every limit. */
final class DuplicateRateCheck extends DailyCheck {
    private static final double WIDTH = 0.005;
    private static final int SPARE_SKETCH_DAYS = 3;
    /** History is counted exactly back to this many rows or this many days, whichever reaches further. */
    private static final double AFFORDABLE_ROWS = 5_000_000;

    private static final int LEAST_DAYS = 14;

    private final List<String> keyNames;
    private final int window;

    DuplicateRateCheck(TableConfig table, CheckConfig config) {
        super(table, config, RuleSettings.share(config.settings(), WIDTH, Direction.UP));
        keyNames = GrainCheck.keyOf(table, config);
        window = config.settings().parsed("window", Values.days(366)).orElse(1);
        if (window > 1 && table.day() == null) {
            config.settings().problem("window", "a window needs the table's `day`.");
        }
    }

    @Override
    public String definition() {
        return super.definition() + "|" + window;
    }

    @Override
    public int reach() {
        return window - 1;
    }

    @Override
    protected List<Measure> figures(Target target, Scope scope) {
        Key key = Key.resolve(target.table().schema(), keyNames);
        return List.of(Measure.distinct(scope, key.definition(), key.fingerprint(), window + SPARE_SKETCH_DAYS));
    }

    @Override
    protected List<MetricSeries> series(CheckContext context, List<Measure> figures, String segment) {
        DistinctKeys counts = counts(context);
        Key key = key(context);
        DaySeries perDay = context.history().series(context.measures().get(0), segment);
        MetricSeries.Values values = new MetricSeries.Values(perDay.overWindow(window), day -> {
            DistinctKeys.Count count = counts.known(segment, day);
            // A band learned from estimates would let them decide after all.
            return count.exact() || !thresholds.learns() ? count.rate() : Double.NaN;
        });
        String span = window == 1 ? "" : " over " + window + " days";
        return List.of(new MetricSeries(
                key.text(),
                segment,
                MetricKind.SHARE,
                figures,
                unused -> values,
                true,
                false,
                MetricSeries.firstDayOf(segment, perDay),
                share -> "a duplicate rate of " + Words.percent(share) + " on " + key.label() + span));
    }

    private Key key(CheckContext context) {
        return Key.resolve(context.schema(), keyNames);
    }

    private DistinctKeys counts(CheckContext context) {
        return new DistinctKeys(
                context.history(), figures(context).get(0), key(context).isFlat(), window);
    }

    private NavigableSet<LocalDate> historyDays(CheckContext context) {
        int segments = context.history().segments(scope(context)).size();
        NavigableSet<LocalDate> kept = new TreeSet<>();
        double rows = 0;
        for (LocalDate day : judgeOf(context, context.days(), segments)
                .historyDays()
                .headSet(context.days().newest(), true)
                .descendingSet()) {
            rows += context.history().rows().on(day) * window;
            if (rows > AFFORDABLE_ROWS && kept.size() * window >= LEAST_DAYS) {
                break;
            }
            kept.add(day);
        }
        return kept;
    }

    /** Exact counts for the days to judge and, where a baseline is learned, the days that it is learned from. */
    @Override
    public List<Need> furtherNeeds(Target target, CheckContext context) {
        Set<LocalDate> judged = new TreeSet<>(context.days().days().keySet());
        if (judgesDays() && dailyLimits().isPresent()) {
            judged.addAll(context.history().rows().daysOutsideCalendar());
        }
        Set<LocalDate> needed = new TreeSet<>(judged);
        needed.addAll(historyDays(context));
        if (judgesDays() && thresholds.learns()) {
            int span = thresholds.rule().baseline() instanceof Auto
                    ? LEAST_DAYS
                    : Math.min(thresholds.rule().lookbackDays(), 4 * LEAST_DAYS);
            context.days()
                    .inFull()
                    .forEach(day -> day.minusDays(span).datesUntil(day).forEach(needed::add));
        }
        DistinctKeys counts = counts(context);
        List<String> segments = context.history().segments(scope(context));
        needed.removeIf(day ->
                segments.stream().allMatch(segment -> isSettled(counts.known(segment, day), judged.contains(day))));
        return List.of(new Need.DistinctCounts(figures(context).get(0), key(context), window, needed));
    }

    private boolean isSettled(DistinctKeys.Count count, boolean judged) {
        if (count.exact() || thresholds.learns()) {
            return count.exact();
        }
        Rule rule = thresholds.rule();
        boolean straddles = Stream.of(rule.min(), thresholds.blockMin())
                        .anyMatch(min -> min != null && count.leastRate() < min && count.mostRate() >= min)
                || Stream.of(rule.max(), thresholds.blockMax())
                        .anyMatch(max -> max != null && count.leastRate() <= max && count.mostRate() > max);
        boolean within = count.leastRate() >= Objects.requireNonNullElse(rule.min(), 0.0)
                && count.mostRate() <= Objects.requireNonNullElse(rule.max(), 1.0);
        // One day is cheap to count, and a figure that alerts gets forwarded.
        return !straddles && (within || window > 1 || !judged);
    }

    @Override
    public Findings judge(CheckContext context) {
        Scope scope = scope(context);
        DistinctKeys counts = counts(context);
        List<String> segments = context.history().segments(scope);
        SeriesJudge judge = judgeOf(context, context.days(), segments.size());
        NavigableSet<LocalDate> history = historyDays(context);
        LocalDate newest = context.days().newest();
        List<Verdict> verdicts = segments.stream()
                .flatMap(segment -> judge
                        .judge(series(context, figures(context), segment).get(0), history)
                        .stream()
                        .map(verdict -> judgesDays() && verdict.day() == null
                                ? verdict
                                : explained(
                                        verdict, counts, segment, Objects.requireNonNullElse(verdict.day(), newest))))
                .toList();
        return new Findings(
                orNoData(verdicts, context),
                null,
                judgesDays() && scope.by().isEmpty()
                        ? List.of(suspects(context, counts.known(Scope.UNSPLIT, newest)))
                        : List.of());
    }

    private Findings.Suspected suspects(CheckContext context, DistinctKeys.Count count) {
        LocalDate last = context.days().newest();
        NavigableSet<Integer> days =
                Days.numbers(Days.between(last.minusDays(window - 1L), last).toList());
        long surplus = (long) (count.rows() - count.keys());
        return new Findings.Suspected(
                new Verdict.Subject(key(context).text(), null, last),
                new Suspects(
                        key(context),
                        Objects.requireNonNull(context.day())
                                .select(days)
                                .and(scope(context).filter()),
                        last,
                        new Duplicates((long) count.rows(), surplus, surplus, null, List.of())));
    }

    @Override
    public Symptom symptom(Verdict failure) {
        return Symptom.DUPLICATES;
    }

    private Verdict explained(Verdict verdict, DistinctKeys counts, String segment, LocalDate day) {
        DistinctKeys.Count count = counts.known(segment, day);
        if (verdict.observed() == null) {
            return verdict;
        }
        DistinctKeys.Count before = counts.known(segment, day.minusDays(1));
        boolean comparable = before.rows() > 0 && (before.exact() || before.least() > 1);
        return verdict.toBuilder()
                .adding(
                        count.exact()
                                ? null
                                : "it is estimated from sketches to lie between " + Words.percent(count.leastRate())
                                        + " and " + Words.percent(count.mostRate()))
                .adding(
                        comparable
                                ? "the day before it was " + (before.exact() ? "" : "about ")
                                        + Words.percent(before.rate())
                                : null)
                .adding(verdict.status() == Status.FAIL ? Sentences.grain(table) : null)
                .detail("method", count.exact() ? "exact" : "sketch")
                .detail("rate_lower", count.leastRate())
                .detail("rate_upper", count.mostRate())
                .detail("surplus_rows", count.exact() ? (Object) (long) (count.rows() - count.keys()) : null)
                .detail("previous_rate", comparable ? (Object) before.rate() : null)
                .build();
    }

    @Override
    public boolean addsUp() {
        return false;
    }
}
