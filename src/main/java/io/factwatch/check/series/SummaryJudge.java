package io.factwatch.check.series;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.factwatch.baseline.Sensitivity;
import io.factwatch.baseline.SeriesContext;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Coverage;
import io.factwatch.check.DaysToJudge;
import io.factwatch.check.Findings;
import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.common.Field;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import io.factwatch.distribution.DayVerdict;
import io.factwatch.distribution.Departure;
import io.factwatch.distribution.DistributionJudge;
import io.factwatch.distribution.Summary;
import io.factwatch.distribution.SummaryChange;
import io.factwatch.measure.Scope;
import io.factwatch.measure.Summarized;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Judges the summaries of a check's columns on the days that were chosen for it, and words the verdicts. Each column gets
 * one for the newest day; other days get one only when they fail or no longer do, which keeps the results few.
 */
public final class SummaryJudge {
    /** By series, the days that departed without alerting, as those of a first run's history do. They are no reference. */
    record Memory(Map<String, Set<LocalDate>> departed) {}

    private static final int MOST_COLUMNS_NAMED = 5;

    private final String table;
    private final String check;
    private final Scope scope;
    private final Sensitivity sensitivity;
    private final CheckContext context;
    private final DaysToJudge days;
    private final Summarized summarized;
    private final Map<String, Set<LocalDate>> remembered;

    public SummaryJudge(String table, String check, Scope scope, Sensitivity sensitivity, CheckContext context) {
        this.table = table;
        this.check = check;
        this.scope = scope;
        this.sensitivity = sensitivity;
        this.context = context;
        days = context.days();
        summarized = Objects.requireNonNull(context.measured().summaries().get(check))
                .get();
        remembered = context.past().recall(Memory.class).map(Memory::departed).orElse(Map.of());
    }

    public Findings judge(List<Field> fields) {
        List<Verdict> verdicts = new ArrayList<>();
        Map<String, Set<LocalDate>> departed = new TreeMap<>();
        for (Summarized.Series series : summarized.series()) {
            Set<LocalDate> silent = new TreeSet<>(remembered.getOrDefault(series.id(), Set.of()));
            silent.retainAll(series.now().keySet());
            boolean readable = !summarized.failures().containsKey(series.field());
            NavigableMap<LocalDate, DayVerdict> judged = readable ? judge(series, silent) : new TreeMap<>();
            judged.forEach((day, verdict) -> {
                if (isWorthTelling(series, day, verdict)) {
                    verdicts.add(word(series, day, verdict, silent.contains(day)));
                }
                if (!(verdict instanceof DayVerdict.Departed)) {
                    silent.remove(day);
                } else if (!days.days().containsKey(day)) {
                    silent.add(day);
                }
            });
            days.days().keySet().stream()
                    .filter(day -> !judged.containsKey(day) && context.past().isOpen(subject(series, day)))
                    .forEach(day -> verdicts.add(notJudged(series, day)));
            if (!silent.isEmpty()) {
                departed.put(series.id(), silent);
            }
        }
        Set<@Nullable String> told = verdicts.stream()
                .filter(verdict -> days.newest().equals(verdict.day()))
                .map(Verdict::column)
                .collect(toCollection(HashSet::new));
        for (Field field : fields) {
            String failure = summarized.failures().get(field);
            if (failure != null) {
                verdicts.add(Verdict.error(table, check, "for " + field.name() + ", " + failure).toBuilder()
                        .about(field.name(), null, null)
                        .build());
            } else if (!told.contains(field.name())) {
                verdicts.add(nothing("no values of " + field.name(), field.name()));
            }
        }
        if (fields.isEmpty()) {
            verdicts.add(nothing("no columns whose values could be watched", null));
        }
        return Findings.of(namingOthers(verdicts)).remembering(new Memory(departed));
    }

    private NavigableMap<LocalDate, DayVerdict> judge(Summarized.Series series, Set<LocalDate> silent) {
        SeriesContext stored = context.forBaseline(
                series.field().name(),
                Scope.label(series.segment()),
                summarized.series().size());
        Set<LocalDate> failed = new HashSet<>(context.past().failedDays(subject(series, null)));
        failed.addAll(silent);
        NavigableSet<LocalDate> due = days.inFull();
        due.removeIf(day -> !isNews(series, day, failed));
        // Days that were just summarized are judged once, so that a fault among them is no reference.
        series.now().keySet().stream()
                .filter(day -> !series.before().containsKey(day))
                .forEach(due::add);
        due.removeIf(day -> days.days().containsKey(day) && days.days().get(day).depth() != Coverage.Depth.BASELINE);
        SeriesContext known = new SeriesContext(
                stored.quietDays(),
                failed,
                stored.accepted(),
                stored.levelFrom(),
                stored.alerting(),
                stored.comparisons());

        // Each day has its own present values, and is compared with days as they stood before any open restatement.
        Map<LocalDate, Summary> settled =
                context.settled().summaries().getOrDefault(check, Map.of()).getOrDefault(series.id(), new TreeMap<>());
        NavigableMap<LocalDate, Summary> history = new TreeMap<>(series.now());
        history.putAll(settled);
        due.stream().filter(day -> context.history().rows().on(day) == 0).forEach(history::remove);
        NavigableMap<LocalDate, DayVerdict> verdicts = DistributionJudge.judge(
                history, due.stream().filter(day -> !settled.containsKey(day)).toList(), known, sensitivity);
        for (LocalDate day : due.stream().filter(settled::containsKey).toList()) {
            NavigableMap<LocalDate, Summary> own = new TreeMap<>(history);
            own.computeIfPresent(day, (unused, earlier) -> series.now().get(day));
            verdicts.putAll(DistributionJudge.judge(own, List.of(day), known, sensitivity));
        }
        return verdicts;
    }

    /** A day that passed is judged again only if its values changed materially, and not for a few late rows. */
    private boolean isNews(Summarized.Series series, LocalDate day, Set<LocalDate> failed) {
        Summary before = series.before().get(day);
        Summary now = series.now().get(day);
        DaysToJudge.Reason reason = Objects.requireNonNull(days.days().get(day)).reason();
        if (reason == DaysToJudge.Reason.DUE || context.past().isOpen(subject(series, day))) {
            return true;
        }
        return before != null
                && now != null
                && !now.equals(before)
                && (failed.contains(day)
                        || now.values() > 2L * before.values()
                        || SummaryChange.between(
                                        before, now, summarized.series().size())
                                .isPresent());
    }

    private boolean isWorthTelling(Summarized.Series series, LocalDate day, DayVerdict verdict) {
        if (!days.days().containsKey(day)) {
            return verdict instanceof DayVerdict.Departed && days.history().contains(day);
        }
        return verdict instanceof DayVerdict.Departed
                || verdict instanceof DayVerdict.Adopted
                || (day.equals(days.newest()) && !(verdict instanceof DayVerdict.NoValues))
                || context.past().isOpen(subject(series, day))
                || context.past().failedDays(subject(series, null)).contains(day);
    }

    private Verdict word(Summarized.Series series, LocalDate day, DayVerdict verdict, boolean departedSilently) {
        String column = series.field().name();
        String place = place(series.segment(), day);
        boolean open = context.past().isOpen(subject(series, day));
        Verdict.Builder builder;
        if (verdict instanceof DayVerdict.Departed departed) {
            Departure departure = departed.departure();
            builder = Verdict.of(
                            Status.FAIL,
                            table + " has unusual values in the column " + column + place + ": " + departure.sentence())
                    .observed(departure.observed())
                    .band(departure.expected(), departure.lower(), departure.upper())
                    .adding(
                            departed.since().equals(day)
                                    ? null
                                    : "it has been unusual since " + Words.day(departed.since()));
            DaysToJudge.Day why = days.days().get(day);
            boolean oldNews = departedSilently
                    || context.past().failedDays(subject(series, null)).contains(day);
            if (!open
                    && !days.blocks()
                    && DaysToJudge.isOneOfMany(day, context.settled().restated())) {
                builder.severity(Severity.INFO).adding("the table's restatement covers this");
            } else if (oldNews && !open && why != null && why.reason() == DaysToJudge.Reason.CHANGED) {
                builder.severity(Severity.INFO).adding("it was unusual before it changed");
            }
        } else if (verdict instanceof DayVerdict.Adopted adopted) {
            builder = Verdict.of(
                            Status.PASS,
                            table + " has had a lasting change in the column " + column + place + ": "
                                    + adopted.departure().sentence())
                    .adding("the baseline has adopted it as a new level");
        } else if (verdict instanceof DayVerdict.TooLittleHistory little) {
            builder = Verdict.of(
                            Status.NOT_ENOUGH_HISTORY,
                            table + " has " + Words.count(little.days(), "earlier day") + " to compare " + column
                                    + place + " with, and needs " + little.needed())
                    // That does not show an open failure to be over.
                    .depth(open ? Coverage.Depth.ROWS : Coverage.Depth.BASELINE);
        } else if (verdict instanceof DayVerdict.NoValues) {
            return Verdict.of(Status.NO_DATA, table + " has no values of " + column + place)
                    .about(column, Scope.label(series.segment()), day)
                    .rows(0)
                    .build();
        } else {
            builder = Verdict.of(Status.PASS, table + " has the usual values of " + column + place);
        }
        return builder.about(column, Scope.label(series.segment()), day)
                .rows(Objects.requireNonNull(series.now().get(day)).values())
                .detail("read", summarized.read())
                .build();
    }

    /** Leaves a failure open, unless its rows are gone. */
    private Verdict notJudged(Summarized.Series series, LocalDate day) {
        return Verdict.of(
                        Status.NO_DATA,
                        table + " has no values of " + series.field().name() + " to judge"
                                + place(series.segment(), day))
                .about(series.field().name(), Scope.label(series.segment()), day)
                .rows((long) context.history().rows().on(day))
                .depth(Coverage.Depth.ROWS)
                .build();
    }

    private Verdict nothing(String what, @Nullable String column) {
        return Verdict.of(Status.NO_DATA, table + " has " + what + place(Scope.UNSPLIT, days.newest()))
                .about(column, null, days.newest())
                .rows(0)
                .build();
    }

    /** Columns that fail on one day are likely to have one cause, so each failure names the others. */
    private static List<Verdict> namingOthers(List<Verdict> verdicts) {
        Map<Verdict.Subject, List<Verdict>> together = verdicts.stream()
                .filter(verdict -> verdict.status() == Status.FAIL)
                .collect(groupingBy(verdict -> new Verdict.Subject(null, verdict.segment(), verdict.day())));
        return verdicts.stream()
                .map(verdict -> {
                    List<String> others = together
                            .getOrDefault(new Verdict.Subject(null, verdict.segment(), verdict.day()), List.of())
                            .stream()
                            .map(other -> Objects.requireNonNull(other.column()))
                            .filter(column -> !column.equals(verdict.column()))
                            .toList();
                    return verdict.status() != Status.FAIL || others.isEmpty()
                            ? verdict
                            : verdict.toBuilder()
                                    .adding("These changed with it: " + Words.list(others, MOST_COLUMNS_NAMED))
                                    .build();
                })
                .toList();
    }

    private static Verdict.Subject subject(Summarized.Series series, @Nullable LocalDate day) {
        return new Verdict.Subject(series.field().name(), Scope.label(series.segment()), day);
    }

    private String place(String segment, LocalDate day) {
        String by = scope.by().stream().map(Scope.Split::name).collect(joining(", "));
        return Sentences.filter(scope.where())
                + (segment.equals(Scope.UNSPLIT) ? "" : " for " + by + " = " + Scope.label(segment))
                + " on " + Words.day(day);
    }
}
