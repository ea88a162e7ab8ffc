package io.factwatch.baseline;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A series and its context for tests. Days are numbered from Monday 2 January 2023. */
final class Scenario {
    static final LocalDate START = LocalDate.of(2023, 1, 2);
    static final Baseline SAME_WEEKDAY = new SameWeekday(4, Center.MEDIAN, new Width.Tolerance(0.25, 0.25));
    static final Baseline AUTO = new Auto(Sensitivity.MEDIUM);

    private final MetricKind figure;
    private final NavigableMap<LocalDate, Series.Point> points = new TreeMap<>();
    private final Set<LocalDate> failed = new HashSet<>();
    private final Set<LocalDate> accepted = new HashSet<>();
    private final Set<LocalDate> alerting = new HashSet<>();
    private QuietDays quietDays = QuietDays.NONE;
    private @Nullable LocalDate levelFrom;
    private int comparisons = 1;

    private Scenario(MetricKind figure) {
        this.figure = figure;
    }

    static Scenario of(MetricKind figure, int days, double rows, IntToDoubleFunction value) {
        return over(figure, days, day -> rows, value);
    }

    /** A figure over a number of rows that changes from day to day. */
    static Scenario over(MetricKind figure, int days, IntToDoubleFunction rows, IntToDoubleFunction value) {
        Scenario scenario = new Scenario(figure);
        for (int day = 0; day < days; day++) {
            scenario.put(date(day), value.applyAsDouble(day), rows.applyAsDouble(day));
        }
        return scenario;
    }

    /** The sum of a table with one row on every day, also where that row holds 0. */
    static Scenario summary(int days, IntToDoubleFunction value) {
        Scenario scenario = new Scenario(MetricKind.SUM);
        for (int day = 0; day < days; day++) {
            scenario.points.put(date(day), new Series.Point(date(day), value.applyAsDouble(day), 1));
        }
        return scenario;
    }

    static Scenario counts(int days, IntToDoubleFunction rows) {
        return of(MetricKind.COUNT, days, 0, day -> Math.rint(rows.applyAsDouble(day)));
    }

    /** Counts on consecutive Mondays, with no other day known. */
    static Scenario mondays(double... rows) {
        Scenario scenario = new Scenario(MetricKind.COUNT);
        for (int week = 0; week < rows.length; week++) {
            scenario.put(date(7 * week), rows[week], 0);
        }
        return scenario;
    }

    static Rule rule(Baseline baseline) {
        return new Rule(baseline, Direction.BOTH, 0, null, null);
    }

    static LocalDate date(int day) {
        return START.plusDays(day);
    }

    static int number(String date) {
        return (int) (LocalDate.parse(date).toEpochDay() - START.toEpochDay());
    }

    static boolean isWeekend(int day) {
        return date(day).getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
    }

    /** 12,000 on weekdays and 5,400 at weekends, give or take 3%. */
    static double shop(int day, Random random) {
        return (isWeekend(day) ? 5400 : 12_000) * (1 + 0.03 * random.nextGaussian());
    }

    static int poisson(double mean, Random random) {
        int count = 0;
        for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
            count++;
        }
        return count;
    }

    static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    Scenario put(LocalDate day, double value, double rows) {
        boolean rowsFollow = figure == MetricKind.COUNT || (figure == MetricKind.SUM && value == 0);
        points.put(day, new Series.Point(day, value, rowsFollow ? value : rows));
        return this;
    }

    Scenario quiet(QuietDays days) {
        quietDays = days;
        return this;
    }

    Scenario failed(int from, int to) {
        date(from).datesUntil(date(to)).forEach(failed::add);
        return this;
    }

    Scenario accepted(int from, int to) {
        date(from).datesUntil(date(to)).forEach(accepted::add);
        return this;
    }

    Scenario alertingFrom(int day) {
        alerting.addAll(points.tailMap(date(day)).keySet());
        return this;
    }

    Scenario levelFrom(int day) {
        levelFrom = date(day);
        return this;
    }

    Scenario among(int series) {
        comparisons = series;
        return this;
    }

    Scenario withoutDaysBefore(LocalDate day) {
        points.headMap(day).clear();
        return this;
    }

    NavigableMap<LocalDate, Judgement> judge(Rule rule, SortedSet<LocalDate> days) {
        return rule.judge(series(), days, context());
    }

    IndexedSeries history() {
        return new IndexedSeries(series(), context());
    }

    private Series series() {
        return new Series(figure, new ArrayList<>(points.values()));
    }

    private SeriesContext context() {
        return new SeriesContext(quietDays, failed, accepted, levelFrom, alerting, comparisons);
    }

    NavigableMap<LocalDate, Judgement> judgeAll(Rule rule) {
        return judge(rule, points.navigableKeySet());
    }

    Judgement on(int day, Rule rule) {
        return judge(rule, new TreeSet<>(Set.of(date(day)))).firstEntry().getValue();
    }

    Judgement last(Rule rule) {
        return on(number(points.lastKey().toString()), rule);
    }

    /** The numbers of the days from {@code first} on that fail. */
    List<Integer> failures(Rule rule, int first) {
        return judge(rule, points.navigableKeySet().tailSet(date(first))).entrySet().stream()
                .filter(entry -> entry.getValue().failed())
                .map(entry -> number(entry.getKey().toString()))
                .toList();
    }
}
