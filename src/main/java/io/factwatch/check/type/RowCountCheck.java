package io.factwatch.check.type;

import static org.apache.spark.sql.functions.expr;

import io.factwatch.baseline.Direction;
import io.factwatch.baseline.Judgement;
import io.factwatch.baseline.MetricKind;
import io.factwatch.baseline.Rule;
import io.factwatch.baseline.Series;
import io.factwatch.check.Check;
import io.factwatch.check.CheckContext;
import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Coverage;
import io.factwatch.check.Findings;
import io.factwatch.check.Need;
import io.factwatch.check.Seen;
import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.check.series.RuleSettings;
import io.factwatch.check.series.Sentences;
import io.factwatch.check.series.Thresholds;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.delta.Bookmark;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table's total, or its change against the count exactly one period earlier. */
final class RowCountCheck implements Check {
    private enum Comparison {
        VALUE,
        CHANGE,
        PERCENT_CHANGE
    }

    private enum Daily {
        LAST,
        AVERAGE
    }

    /** The counts taken on one day. A retry on the same version is not another count. */
    record Counts(
            double last, double sum, int taken, @Nullable Long version) {}

    record Memory(TreeMap<LocalDate, Counts> days) {}

    private static final List<Integer> LEARNED_PERIODS = List.of(1, 7, 28);
    private static final int DAYS_KEPT = 400;
    private static final String COUNT = "count";

    private final TableConfig table;
    private final CheckConfig config;
    private final Comparison comparison;
    private final List<Integer> periods;
    private final Daily daily;
    private final Thresholds thresholds;

    RowCountCheck(TableConfig table, CheckConfig config) {
        Settings settings = config.settings();
        this.table = table;
        this.config = config;
        List<String> limits = Stream.of("min", "max")
                .flatMap(key -> settings.text(key).stream())
                .toList();
        Comparison implied = limits.stream().anyMatch(limit -> limit.contains("%"))
                ? Comparison.PERCENT_CHANGE
                : limits.isEmpty() || settings.has("period") ? Comparison.CHANGE : Comparison.VALUE;
        comparison = settings.choice("compare", Comparison.class).orElse(implied);
        if (comparison == Comparison.VALUE && settings.has("period")) {
            settings.problem("period", "a period goes with compare = change or percent-change.");
        }
        periods = comparison == Comparison.VALUE
                ? List.of(0)
                : settings.parsed("period", Values.days(3_660))
                        .map(List::of)
                        .orElse(limits.isEmpty() ? LEARNED_PERIODS : List.of(1));
        daily = settings.choice("daily", Daily.class).orElse(Daily.LAST);
        thresholds = RuleSettings.read(
                settings,
                comparison == Comparison.PERCENT_CHANGE ? Values::percent : Values::number,
                true,
                0,
                Direction.BOTH);
    }

    /** A second check of the same change would only alert twice. */
    static void refuseRepeats(List<ConfiguredCheck> checks) {
        Map<String, String> seen = new HashMap<>();
        for (ConfiguredCheck configured : checks) {
            if (configured.check() instanceof RowCountCheck check) {
                String other = seen.putIfAbsent(
                        check.comparison + "|" + check.periods + "|" + check.config.where(), configured.name());
                if (other != null) {
                    check.config
                            .settings()
                            .problem("the check " + other
                                    + " has the same comparison and period; give one check both `min` and `max`.");
                }
            }
        }
    }

    @Override
    public List<Need> needs(Target target) {
        Need count = config.where() == null
                ? new Need.RowCount()
                : new Need.Query(
                        COUNT,
                        target.table()
                                .rows()
                                .where(expr(config.where()))
                                .groupBy()
                                .count());
        return thresholds.learns() ? List.of(count, new Need.Calendar()) : List.of(count);
    }

    @Override
    public Findings judge(CheckContext context) {
        long total = config.where() == null
                ? context.answers().rows()
                : Objects.requireNonNull(context.answers().queries().get(COUNT))
                        .get(0)
                        .getLong(0);
        LocalDate today = LocalDate.ofInstant(context.now(), table.policy().zone());
        TreeMap<LocalDate, Counts> days =
                context.past().recall(Memory.class).map(Memory::days).orElseGet(TreeMap::new);
        Long version =
                Optional.ofNullable(context.bookmark()).map(Bookmark::version).orElse(null);
        days.merge(
                today,
                new Counts((double) total, (double) total, 1, version),
                (old, now) -> Objects.equals(old.version(), version) && old.last() == now.last()
                        ? old
                        : new Counts(now.last(), old.sum() + now.last(), old.taken() + 1, version));
        // By number and not by age, so that a wrong clock forgets nothing.
        while (days.size() > DAYS_KEPT + Collections.max(periods)) {
            days.pollFirstEntry();
        }
        return Findings.of(periods.stream()
                        .map(period -> stillBlocking(context, days, total, period)
                                .orElseGet(() -> judge(context, days.headMap(today, true), period)
                                        .rows(total)
                                        .build()))
                        .toList())
                .remembering(new Memory(days));
    }

    /** Tomorrow's change starts from the broken count, so a blocking failure is tried again with today's in its place. */
    private Optional<Verdict> stillBlocking(
            CheckContext context, NavigableMap<LocalDate, Counts> days, long total, int period) {
        return context.past()
                .blockingSince(new Verdict.Subject(null, segment(period), null))
                .map(since -> LocalDate.ofInstant(since, table.policy().zone()))
                .filter(then -> then.isBefore(
                        LocalDate.ofInstant(context.now(), table.policy().zone())))
                .flatMap(then -> {
                    NavigableMap<LocalDate, Counts> upToThen = new TreeMap<>(days.headMap(then, true));
                    boolean wasLow = upToThen.containsKey(then)
                            && judge(context, upToThen, period).build().isLow();
                    upToThen.put(then, new Counts((double) total, (double) total, 1, null));
                    return Optional.of(
                                    judge(context, upToThen, period).rows(total).build())
                            .filter(again -> again.status() == Status.NOT_ENOUGH_HISTORY
                                    || (again.status() == Status.FAIL && again.isLow() == wasLow));
                });
    }

    private @Nullable String segment(int period) {
        return periods.size() > 1 ? period + "d" : null;
    }

    private Verdict.Builder judge(CheckContext context, NavigableMap<LocalDate, Counts> days, int period) {
        Rule rule = thresholds.rule();
        LocalDate today = days.lastKey();
        String segment = segment(period);
        double count = countOn(days, today);
        double earlier = countOn(days, today.minusDays(period));
        String opening = table.key() + " has " + Words.number(count) + " rows" + Sentences.filter(config.where());
        List<Series.Point> points = days.keySet().stream()
                .map(day -> new Series.Point(
                        day, figure(countOn(days, day), countOn(days, day.minusDays(period))), countOn(days, day)))
                .filter(point -> Double.isFinite(point.value()))
                .toList();
        Verdict.Builder verdict;
        if (Double.isNaN(earlier)) {
            verdict = Verdict.of(
                            Status.NOT_ENOUGH_HISTORY,
                            opening + "; not judged yet: there is no count from " + today.minusDays(period))
                    .depth(Coverage.Depth.ROWS);
        } else if (!Double.isFinite(figure(count, earlier))) {
            verdict = Verdict.of(
                    rule.max() == null ? Status.NO_DATA : Status.FAIL,
                    opening + ", up from none on " + today.minusDays(period) + ", which no percentage covers");
        } else {
            Judgement judgement = rule.judge(
                            new Series(MetricKind.LEVEL, points),
                            new TreeSet<>(Set.of(today)),
                            context.forBaseline(null, segment, periods.size()))
                    .firstEntry()
                    .getValue();
            boolean percent = comparison == Comparison.PERCENT_CHANGE;
            String change = percent ? Words.percent(judgement.observed()) : Words.number(judgement.observed());
            verdict = Sentences.judged(
                    period == 0
                            ? opening
                            : opening + ", a change of " + change + " from " + Words.number(earlier) + " on "
                                    + today.minusDays(period),
                    judgement,
                    percent);
            if (judgement.failed()) {
                thresholds.escalate(verdict, judgement.observed(), percent ? Words::percent : Words::number);
            }
        }
        return verdict.about(null, segment, null)
                .detail("comparison", Words.lowerCase(comparison))
                .detail("period_days", period == 0 ? null : (Object) period)
                // A total is accepted as any figure is. A change belongs to its day.
                .seen(comparison == Comparison.VALUE ? null : new Seen.State(today + "/" + (long) count, null));
    }

    @Override
    public Symptom symptom(Verdict failure) {
        return Symptom.bySide(failure, Symptom.FEWER_ROWS, Symptom.MORE_ROWS);
    }

    private double countOn(Map<LocalDate, Counts> days, LocalDate day) {
        Counts counts = days.get(day);
        return counts == null ? Double.NaN : daily == Daily.LAST ? counts.last() : counts.sum() / counts.taken();
    }

    private double figure(double count, double earlier) {
        return switch (comparison) {
            case VALUE -> count;
            case CHANGE -> count - earlier;
            case PERCENT_CHANGE -> count == earlier ? 0 : (count - earlier) / earlier;
        };
    }

    @Override
    public boolean hasBaseline() {
        return true;
    }
}
