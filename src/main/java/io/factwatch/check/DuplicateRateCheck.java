package io.factwatch.check;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.factwatch.baseline.Auto;
import io.factwatch.baseline.Direction;
import io.factwatch.baseline.Figure;
import io.factwatch.baseline.Fixed;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.grain.Duplicates;
import io.factwatch.grain.Key;
import io.factwatch.grain.Suspects;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.DistinctKeys;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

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

    private Key key(Target target) {
        return Key.resolve(target.table().schema(), keyNames);
    }

    @Override
    List<Measure> figures(Target target, Scope scope) {
        Key key = key(target);
        return List.of(Measure.distinct(scope, key.definition(), key.fingerprint(), window + SPARE_SKETCH_DAYS));
    }

    @Override
    List<Line> lines(Evidence evidence, List<Measure> figures, String segment) {
        DistinctKeys counts = counts(evidence, figures.get(0));
        Key key = key(evidence);
        DaySeries perDay = evidence.history().series(Measure.rows(figures.get(0).scope()), segment);
        ToDoubleFunction<LocalDate> rate = day -> {
            DistinctKeys.Count count = counts.known(segment, day);
            // A band learned from estimates would let them decide after all.
            return count.exact() || rule.baseline() instanceof Fixed ? count.rate() : Double.NaN;
        };
        String span = window == 1 ? "" : " over " + window + " days";
        return List.of(new Line(
                String.join(", ", key.names()),
                segment,
                Figure.SHARE,
                figures,
                perDay.overWindow(window),
                rate,
                Line.firstDayOf(segment, perDay),
                share -> "a duplicate rate of " + Words.percent(share) + " on " + key.label() + span));
    }

    private DistinctKeys counts(Evidence evidence, Measure sketched) {
        return new DistinctKeys(evidence.history(), sketched, key(evidence).isFlat(), window);
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        Scope scope = scope(evidence);
        List<Measure> figures = figures(evidence, scope);
        DistinctKeys counts = counts(evidence, figures.get(0));
        List<String> segments = evidence.history().segments(scope);
        LineJudge judge = new LineJudge(table, scope, rule, evidence, segments.size());
        NavigableSet<LocalDate> history =
                affordable(judge.historyDays(figures).headSet(evidence.days().newest(), true), evidence);

        Set<LocalDate> unsettled = needed(evidence, history).stream()
                .filter(day -> segments.stream()
                        .anyMatch(segment -> !isSettled(
                                counts.known(segment, day),
                                evidence.days().judged().contains(day))))
                .collect(toSet());
        evidence.countDistinct(counts, key(evidence), unsettled);

        List<Verdict> verdicts = new ArrayList<>();
        for (String segment : segments) {
            for (Verdict verdict : judge.judge(lines(evidence, figures, segment).get(0), history)) {
                verdicts.add(explained(
                        verdict,
                        counts,
                        segment,
                        Objects.requireNonNullElse(
                                verdict.day(), evidence.days().newest())));
            }
        }
        if (judgesDays() && scope.by().isEmpty()) {
            suspect(evidence, scope, counts.known(Scope.UNSPLIT, evidence.days().newest()));
        }
        return orNoData(verdicts, evidence);
    }

    private void suspect(Evidence evidence, Scope scope, DistinctKeys.Count count) {
        LocalDate last = evidence.days().newest();
        NavigableSet<Integer> days = IntStream.range(0, window)
                .mapToObj(back -> (int) last.toEpochDay() - back)
                .collect(toCollection(TreeSet::new));
        long surplus = (long) (count.rows() - count.keys());
        evidence.suspect(new Suspects(
                key(evidence),
                evidence.day().orElseThrow().select(days).and(scope.filter()),
                last,
                new Duplicates((long) count.rows(), surplus, surplus, null, List.of())));
    }

    /** The days to judge and, where a baseline is learned, the days that it is learned from. */
    private NavigableSet<LocalDate> needed(Evidence evidence, NavigableSet<LocalDate> history) {
        NavigableSet<LocalDate> needed = new TreeSet<>(evidence.days().judged());
        needed.addAll(history);
        if (judgesDays() && !(rule.baseline() instanceof Fixed)) {
            int span = rule.baseline() instanceof Auto ? LEAST_DAYS : Math.min(rule.lookbackDays(), 4 * LEAST_DAYS);
            evidence.days()
                    .judged()
                    .forEach(day -> day.minusDays(span).datesUntil(day).forEach(needed::add));
        }
        return needed;
    }

    private NavigableSet<LocalDate> affordable(NavigableSet<LocalDate> days, Evidence evidence) {
        NavigableSet<LocalDate> kept = new TreeSet<>();
        double rows = 0;
        for (LocalDate day : days.descendingSet()) {
            rows += evidence.history().rows().on(day) * window;
            if (rows > AFFORDABLE_ROWS && kept.size() * window >= LEAST_DAYS) {
                break;
            }
            kept.add(day);
        }
        return kept;
    }

    private boolean isSettled(DistinctKeys.Count count, boolean judged) {
        if (count.exact() || !(rule.baseline() instanceof Fixed)) {
            return count.exact();
        }
        double min = Objects.requireNonNullElse(rule.min(), 0.0);
        double max = Objects.requireNonNullElse(rule.max(), 1.0);
        boolean clearlyWithin = count.leastRate() >= min && count.mostRate() <= max;
        boolean clearlyOutside = count.leastRate() > max || count.mostRate() < min;
        // One day is cheap to count, and a figure that alerts gets forwarded.
        return clearlyWithin || (clearlyOutside && (window > 1 || !judged));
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
                                : "estimated from sketches to lie between " + Words.percent(count.leastRate()) + " and "
                                        + Words.percent(count.mostRate()))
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
