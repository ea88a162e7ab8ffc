package io.factwatch.distribution;

import io.factwatch.baseline.Sensitivity;
import io.factwatch.baseline.SeriesContext;
import io.factwatch.distribution.Reference.Day;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Judges the days of one column against the days before each. It keeps nothing between calls, so judging many days at
 * once gives what judging them night by night does.
 */
public final class DistributionJudge {
    /** The most sound days that a day is compared with. */
    public static final int REFERENCE_DAYS = 56;
    /** The fewest. */
    public static final int LEAST_DAYS = 7;

    /** A change is adopted after this many days in a row, or this many weeks on one weekday. */
    private static final int LASTING_DAYS = 7;

    private static final int LASTING_WEEKS = 3;

    private final NavigableMap<LocalDate, Summary> history;
    private final SeriesContext context;
    private final Limits limits;
    private final Set<LocalDate> failed;
    private final Set<LocalDate> newLevel;

    private DistributionJudge(
            NavigableMap<LocalDate, Summary> history, SeriesContext context, Sensitivity sensitivity) {
        this.history = history;
        this.context = context;
        this.limits = new Limits(sensitivity, context.comparisons());
        this.failed = new HashSet<>(context.failed());
        this.newLevel = newLevel(history, context);
    }

    /**
     * Judges {@code days}, oldest first. One that departs stays out of the later ones' reference, as do the context's
     * failed and accepted days.
     */
    public static NavigableMap<LocalDate, DayVerdict> judge(
            NavigableMap<LocalDate, Summary> history,
            Collection<LocalDate> days,
            SeriesContext context,
            Sensitivity sensitivity) {
        DistributionJudge judge = new DistributionJudge(history, context, sensitivity);
        NavigableMap<LocalDate, DayVerdict> verdicts = new TreeMap<>();
        for (LocalDate day : new TreeSet<>(days)) {
            DayVerdict verdict = judge.judge(day);
            if (verdict instanceof DayVerdict.Departed) {
                judge.failed.add(day);
            } else {
                judge.failed.remove(day);
            }
            verdicts.put(day, verdict);
        }
        return verdicts;
    }

    private DayVerdict judge(LocalDate date) {
        Summary summary = history.get(date);
        if (summary == null || summary.values() == 0) {
            return new DayVerdict.NoValues();
        }
        Day today = new Day(date, summary);
        List<Day> earlier = earlier(today);
        List<Day> sound = earlier.stream().filter(this::isSound).toList();
        if (sound.size() < LEAST_DAYS) {
            return new DayVerdict.TooLittleHistory(sound.size(), LEAST_DAYS);
        }
        // The last day that passed may be a quiet one.
        List<Day> precedents = new ArrayList<>(last(sound, 1));
        precedents.addAll(last(earlier.stream().filter(day -> !departed(day)).toList(), 1));
        List<Finding> findings = Comparison.findings(today, new Reference(sound, precedents), limits);
        if (findings.isEmpty()) {
            return new DayVerdict.Usual();
        }
        Departure departure = Explanation.of(findings, summary, sound, Explanation.Against.USUAL);
        if (!departure.broken()) {
            if (isQuiet(date) || turnsTheCalendar(today, sound) || hasPrecedent(today, earlier, precedents)) {
                return new DayVerdict.Usual();
            }
            List<Day> lasting = lasting(date, earlier);
            precedents.addAll(lasting);
            if (!lasting.isEmpty() && passes(today, sound, precedents)) {
                return new DayVerdict.Adopted(departure);
            }
        }
        LocalDate since = date;
        for (int index = earlier.size() - 1; index >= 0 && departed(earlier.get(index)); index--) {
            since = earlier.get(index).date();
        }
        return new DayVerdict.Departed(departure, since);
    }

    /** The days with values, oldest first, back to the oldest of the sound days that count. */
    private List<Day> earlier(Day today) {
        LocalDate level = context.levelFrom();
        LocalDate first = level == null || level.isAfter(today.date()) ? LocalDate.MIN : level;
        List<Day> days = new ArrayList<>();
        int sound = 0;
        for (Map.Entry<LocalDate, Summary> entry :
                history.subMap(first, true, today.date(), false).descendingMap().entrySet()) {
            Day day = new Day(entry.getKey(), entry.getValue());
            if (day.summary().values() > 0
                    && day.summary().type() == today.summary().type()) {
                days.add(day);
                if (isSound(day) && ++sound == REFERENCE_DAYS) {
                    break;
                }
            }
        }
        Collections.reverse(days);
        return days;
    }

    private boolean isSound(Day day) {
        return !departed(day) && !isQuiet(day.date());
    }

    private boolean departed(Day day) {
        return (failed.contains(day.date()) || context.accepted().contains(day.date()))
                && !newLevel.contains(day.date());
    }

    /** The days that departed from an accepted level's first day up to its acceptance. They are what it looks like. */
    private static Set<LocalDate> newLevel(NavigableMap<LocalDate, Summary> history, SeriesContext context) {
        LocalDate level = context.levelFrom();
        if (level == null) {
            return Set.of();
        }
        NavigableSet<LocalDate> run = new TreeSet<>();
        history.tailMap(level, true).keySet().stream()
                .takeWhile(day ->
                        context.failed().contains(day) || context.accepted().contains(day))
                .forEach(run::add);
        while (!run.isEmpty() && !context.accepted().contains(run.last())) {
            run.pollLast();
        }
        return run;
    }

    private boolean isQuiet(LocalDate date) {
        return context.quietDays().reason(date).isPresent();
    }

    /**
     * A column with one value a day, such as the year or the quarter, may take another when a month begins. So may one when
     * a week begins, until its history is long enough to show whether it does.
     */
    private static boolean turnsTheCalendar(Day today, List<Day> sound) {
        // In another time zone than the table's, it turns in the course of a day, and maybe the day before.
        LocalDate from = sound.get(sound.size() - 2).date();
        LocalDate to = today.date().plusDays(1);
        boolean weekTurns = from.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) != to.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
        return (from.getMonth() != to.getMonth() || (weekTurns && sound.size() < 2 * LEAST_DAYS))
                && sound.stream().filter(day -> !day.summary().isUniform()).count() <= sound.size() / 10;
    }

    /** Whether accepted days, or the same day of last month, show that the business does this now and then. */
    private boolean hasPrecedent(Day today, List<Day> earlier, List<Day> precedents) {
        LocalDate date = today.date();
        boolean endsMonth = date.getDayOfMonth() == date.lengthOfMonth();
        LocalDate monthAgo = endsMonth ? date.withDayOfMonth(1).minusDays(1) : date.minusMonths(1);
        List<Day> more = new ArrayList<>(precedents);
        earlier.stream().filter(day -> day.date().equals(monthAgo)).forEach(more::add);
        List<Day> known = earlier.stream()
                .filter(day -> isSound(day) || context.accepted().contains(day.date()))
                .toList();
        return passes(today, known, more);
    }

    /** The departed days that a change has lasted for, if that is long enough to adopt it. */
    private List<Day> lasting(LocalDate date, List<Day> earlier) {
        List<Day> week = last(earlier, LASTING_DAYS);
        if (week.stream().allMatch(this::departed)) {
            return week;
        }
        List<Day> weekdays = last(
                earlier.stream()
                        .filter(day -> day.date().getDayOfWeek() == date.getDayOfWeek())
                        .toList(),
                LASTING_WEEKS);
        return weekdays.size() == LASTING_WEEKS && weekdays.stream().allMatch(this::departed) ? weekdays : List.of();
    }

    private boolean passes(Day today, List<Day> days, List<Day> precedents) {
        return Comparison.findings(today, new Reference(days, precedents), limits)
                .isEmpty();
    }

    private static List<Day> last(List<Day> days, int count) {
        return days.subList(Math.max(0, days.size() - count), days.size());
    }
}
