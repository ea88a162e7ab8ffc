package io.factwatch.check;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.factwatch.baseline.Direction;
import io.factwatch.baseline.Figure;
import io.factwatch.baseline.Fixed;
import io.factwatch.baseline.Judgement;
import io.factwatch.baseline.Rule;
import io.factwatch.baseline.Series;
import io.factwatch.common.Words;
import io.factwatch.config.TableConfig;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Judges the lines of a per-day check on the days that are due, and words the verdicts. */
final class LineJudge {
    private static final int MOST_HISTORY_DAYS = 1_100;
    private static final int LEAST_HISTORY_DAYS = 14;
    /** Bounds the results that a first run writes for one check, however many columns and segments it has. */
    private static final int MOST_HISTORY_RESULTS = 40_000;
    /** A segment is judged as empty for this long after its last rows, and then let go. */
    private static final int VANISHED_DAYS = 28;

    private static final int OUTAGE_DAYS = 7;

    private final TableConfig table;
    private final Scope scope;
    private final Rule rule;
    private final Evidence evidence;
    private final Days days;
    private final int lines;
    private final boolean daily;

    LineJudge(TableConfig table, Scope scope, Rule rule, Evidence evidence, int lines) {
        this(table, scope, rule, evidence, lines, evidence.days());
    }

    LineJudge(TableConfig table, Scope scope, Rule rule, Evidence evidence, int lines, Days days) {
        this.table = table;
        this.scope = scope;
        this.rule = rule;
        this.evidence = evidence;
        this.days = days;
        this.lines = lines;
        this.daily = table.day() != null;
    }

    /** The days whose results a first run fills in for these measures, newest last. */
    NavigableSet<LocalDate> historyDays(List<Measure> measures) {
        NavigableSet<LocalDate> history = new TreeSet<>();
        LocalDate start = evidence.history().start();
        if (!daily || start == null || !evidence.lacksResults(measures)) {
            return history;
        }
        int most = Math.max(LEAST_HISTORY_DAYS, Math.min(MOST_HISTORY_DAYS, MOST_HISTORY_RESULTS / Math.max(1, lines)));
        LocalDate lastRows = evidence.history().rows().lastUpTo(days.fillUpTo()).orElse(start);
        Stream.concat(
                        Stream.iterate(lastRows, day -> day.minusDays(1)).limit(most),
                        Stream.iterate(days.newest(), day -> day.minusDays(1)).limit(LEAST_HISTORY_DAYS))
                .filter(day -> !day.isBefore(start) && !day.isAfter(days.fillUpTo()) && isRetained(day))
                .forEach(history::add);
        return history;
    }

    private boolean isRetained(LocalDate day) {
        Integer retention = table.policy().retention();
        return retention == null || day.isAfter(days.fillUpTo().minusDays(retention));
    }

    List<Verdict> judge(Line line, Set<LocalDate> historyDays) {
        LocalDate tableStart = Objects.requireNonNullElse(evidence.history().start(), days.newest());
        LocalDate start = line.since() != null && line.since().isAfter(tableStart) ? line.since() : tableStart;
        NavigableSet<LocalDate> due = new TreeSet<>(days.judged());
        due.addAll(historyDays);
        due.removeAll(days.restated().keySet());
        due.removeIf(day -> isOutsideSegment(line, day));

        Series series = series(line, start, due);
        NavigableSet<LocalDate> known = series.points().stream()
                .map(Series.Point::day)
                .filter(due::contains)
                .collect(toCollection(TreeSet::new));
        Map<LocalDate, Judgement> judgements = known.isEmpty()
                ? Map.of()
                : rule.judge(series, known, evidence.context(line.column(), Scope.label(line.segment()), lines));
        List<Verdict> verdicts = new ArrayList<>();
        for (LocalDate day : due) {
            Judgement judgement = judgements.get(day);
            verdicts.add(
                    finish(judgement == null ? unjudged(line, day) : judged(line, day, judgement, start), line, day));
        }
        days.restated().forEach((day, reason) -> {
            if (line.segment().equals(Scope.UNSPLIT)
                    || line.rows().since().filter(first -> !first.isAfter(day)).isPresent()) {
                verdicts.add(finish(restated(line, day, reason), line, day));
            }
        });
        return verdicts;
    }

    private boolean isOutsideSegment(Line line, LocalDate day) {
        if (line.segment().equals(Scope.UNSPLIT) || line.rows().on(day) > 0) {
            return false;
        }
        LocalDate first = line.rows().since().orElse(LocalDate.MAX);
        boolean longGone = line.rows().lastUpTo(day).orElse(first).isBefore(day.minusDays(VANISHED_DAYS));
        boolean lostItsRows = days.changed().contains(day) && !day.equals(days.newest());
        return day.isBefore(first) || (longGone && !lostItsRows);
    }

    /** The days that can matter to the due ones; a stray date centuries back costs nothing. */
    private Series series(Line line, LocalDate start, NavigableSet<LocalDate> due) {
        List<Series.Point> points = new ArrayList<>();
        DaySeries measured = evidence.history().rows();
        LocalDate reached = LocalDate.MIN;
        for (LocalDate last : due) {
            LocalDate from = Collections.max(
                    List.of(reached, last.minusDays(rule.lookbackDays()), start.isAfter(last) ? last : start));
            for (LocalDate day = from; !day.isAfter(last); day = day.plusDays(1)) {
                double rows = line.rows().on(day);
                boolean unknown = line.figure() == Figure.SHARE
                        ? rows == 0
                        : !daily && measured.on(day) == 0 && !day.equals(last);
                double value = unknown ? Double.NaN : line.value().applyAsDouble(day);
                if (Double.isFinite(value)) {
                    points.add(new Series.Point(day, value, rows));
                }
            }
            reached = last.plusDays(1);
        }
        return new Series(line.figure(), points);
    }

    private Verdict.Builder judged(Line line, LocalDate day, Judgement judgement, LocalDate start) {
        String opening = opening(line, day, judgement.observed());
        if (!judgement.failed() && isForgottenOutage(line, day, start)) {
            String last =
                    line.rows().lastUpTo(day).map(newest -> "since " + newest).orElse("on any earlier day");
            return Verdict.of(Status.FAIL, opening + ", and none " + last).observed(judgement.observed());
        }
        return Sentences.judged(opening, judgement, line.figure() == Figure.SHARE);
    }

    /** An outage so long that the baseline no longer sees any rows before it. */
    private boolean isForgottenOutage(Line line, LocalDate day, LocalDate start) {
        LocalDate horizon = day.minusDays(Math.max(OUTAGE_DAYS, rule.lookbackDays()));
        return line.figure() == Figure.COUNT
                && !(rule.baseline() instanceof Fixed)
                && rule.direction() != Direction.UP
                && line.rows().since().isPresent()
                && start.isBefore(day.minusDays(OUTAGE_DAYS))
                && line.rows()
                        .lastUpTo(day)
                        .filter(last -> !last.isBefore(horizon))
                        .isEmpty()
                && evidence.context(line.column(), Scope.label(line.segment()), lines)
                                .levelFrom()
                        == null;
    }

    private Verdict.Builder unjudged(Line line, LocalDate day) {
        if (line.rows().on(day) == 0) {
            return Verdict.of(Status.NO_DATA, table.key() + " has no rows" + place(line, day) + " to take a share of");
        }
        return Verdict.of(
                Status.FAIL, opening(line, day, line.value().applyAsDouble(day)) + ", which is not a finite number");
    }

    private Verdict.Builder restated(Line line, LocalDate day, String reason) {
        double value = line.figure() == Figure.SHARE && line.rows().on(day) == 0
                ? Double.NaN
                : line.value().applyAsDouble(day);
        return Double.isFinite(value)
                ? Verdict.of(Status.NO_DATA, opening(line, day, value))
                        .observed(value)
                        .adding("not judged, because " + reason)
                : Verdict.of(Status.NO_DATA, table.key() + " is not judged" + place(line, day) + ", because " + reason);
    }

    private Verdict finish(Verdict.Builder verdict, Line line, LocalDate day) {
        return verdict.about(line.column(), Scope.label(line.segment()), daily ? day : null)
                .rows((long) line.rows().on(day))
                .build();
    }

    private String opening(Line line, LocalDate day, double value) {
        return table.key() + " has " + line.wording().apply(value) + place(line, day);
    }

    private String place(Line line, LocalDate day) {
        String by = scope.by().stream().map(Scope.Split::name).collect(joining(", "));
        String segment = by.isEmpty() || line.segment().equals(Scope.UNSPLIT)
                ? ""
                : " for " + by + " = " + Scope.label(ownPart(line.segment()));
        return Sentences.filter(scope.where()) + segment + (daily ? " on " + Words.day(day) : "");
    }

    /** A line may be split further than its check, as by the values of a column. */
    private String ownPart(String segment) {
        return Scope.depth(segment) > scope.by().size() ? Scope.parent(segment) : segment;
    }
}
