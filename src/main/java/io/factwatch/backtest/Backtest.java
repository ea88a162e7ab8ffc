package io.factwatch.backtest;

import static java.util.stream.Collectors.toCollection;

import io.factwatch.check.CheckContext;
import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.DaysToJudge;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Attempt;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.job.BacktestOptions;
import io.factwatch.job.CheckReplay;
import io.factwatch.job.Incident;
import io.factwatch.lifecycle.CheckPast;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.Incidents;
import io.factwatch.lifecycle.StoredChecks;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.measure.Days;
import io.factwatch.run.Measurements;
import io.factwatch.run.PinnedTable;
import io.factwatch.run.PlannedCheck;
import io.factwatch.run.TableMeasurer;
import io.factwatch.store.Result;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Replays per-day checks, and other settings for them, on measurements that are taken once. */
public final class Backtest {
    private record Span(LocalDate from, LocalDate to) {}

    private static final int USUAL_DAYS = 90;
    private static final int MOST_DAYS = 1_100;

    private final SparkSession spark;
    private final ResolvedConfig resolved;
    private final Execution run;
    private final BacktestOptions options;
    private final Consumer<String> progress;

    public Backtest(
            SparkSession spark,
            ResolvedConfig resolved,
            Execution run,
            BacktestOptions options,
            Consumer<String> progress) {
        this.spark = spark;
        this.resolved = resolved;
        this.run = run;
        this.options = options;
        this.progress = progress;
    }

    public List<CheckReplay> replay() {
        List<WatchedTable> tables = resolved.select(options.tables());
        if (tables.stream().allMatch(table -> replayable(table).isEmpty())) {
            throw new UsageException(
                    "There is nothing to replay: no table has a `day` and a check that is judged day by day.");
        }
        Map<String, TableState> states = new Store(spark, resolved.store())
                .load(tables.stream().map(WatchedTable::key).toList());
        return tables.stream()
                .flatMap(table -> replay(table, Objects.requireNonNull(states.get(table.key()))))
                .toList();
    }

    private static List<ConfiguredCheck> replayable(WatchedTable table) {
        return table.checks().stream()
                .filter(check -> check.check().judgesDays() && check.check().hasBaseline())
                .toList();
    }

    private Stream<CheckReplay> replay(WatchedTable watched, TableState stored) {
        progress.accept("Replaying " + watched.key());
        TableState state = TableIdentity.of(stored, watched.config()).isFor(watched.config())
                ? stored
                : TableState.empty(watched.key());
        TableConfig config = watched.config();
        replayable(watched).forEach(check -> span(config, check));
        PinnedTable table = new PinnedTable(spark, config, true);
        Map<String, CheckPast> pasts =
                StoredChecks.pasts(state, watched, TableIdentity.of(state, config), run.today(config), List.of());
        List<PlannedCheck> plan = replayable(watched).stream()
                .map(check -> PlannedCheck.plan(table, check, Objects.requireNonNull(pasts.get(check.name()))))
                .toList();
        TableMeasurer measurer = new TableMeasurer(table, run, state, null);
        Measurements measurements = measurer.measure(plan, (planned, measured, settled) -> {
            Span span = span(config, planned.check());
            return DaysToJudge.all(
                    Days.earlier(
                            span.to,
                            Days.later(
                                    span.from,
                                    Objects.requireNonNullElse(
                                            measured.history().start(), span.to))),
                    span.to);
        });
        Long version = table.tryOpen().map(Snapshot::version).orElse(null);
        return replayable(watched).stream().map(check -> {
            Attempt<CheckReplay> replay =
                    measurements.of(check).map(context -> replay(config, version, state, check, context, measurer));
            return replay.value().orElseGet(() -> {
                Result error = run.result(
                        config,
                        version,
                        check,
                        Verdict.error(
                                config.key(), check.name(), replay.failure().orElseThrow()));
                Span span = span(config, check);
                return new CheckReplay(
                        config.key(), check.name(), span.from, span.to, List.of(error), Set.of(), List.of(), null);
            });
        });
    }

    private Span span(TableConfig config, ConfiguredCheck check) {
        LocalDate to = Objects.requireNonNullElse(
                options.to(), run.lastCompleteDay(config, check.config().lag()));
        LocalDate from = Objects.requireNonNullElse(options.from(), to.minusDays(USUAL_DAYS - 1));
        if (from.isAfter(to) || ChronoUnit.DAYS.between(from, to) >= MOST_DAYS) {
            throw new UsageException("A backtest covers from 1 to " + Words.count(MOST_DAYS, "day") + ", and " + from
                    + " to " + to + " does not.");
        }
        return new Span(from, to);
    }

    private CheckReplay replay(
            TableConfig config,
            @Nullable Long version,
            TableState state,
            ConfiguredCheck check,
            CheckContext context,
            TableMeasurer measurer) {
        NavigableSet<LocalDate> days = context.days().inFull();
        List<Result> results = check.check().judge(context).verdicts().stream()
                .filter(verdict -> verdict.day() != null)
                .map(verdict -> run.result(config, version, check, verdict))
                .toList();
        List<CheckReplay.Candidate> candidates = Tuning.candidates(config, check, context, measurer);
        Set<LocalDate> bad = marked(state, check, Set.of(Incident.Mark.REAL, Incident.Mark.BUSINESS_FIRST));
        bad.addAll(options.badDays());
        bad.retainAll(days);
        Set<LocalDate> good = marked(state, check, Set.of(Incident.Mark.FALSE_ALARM));
        good.retainAll(days);
        good.removeAll(bad);
        return new CheckReplay(
                config.key(),
                check.name(),
                days.first(),
                days.last(),
                results,
                bad,
                candidates,
                Tuning.recommend(candidates, bad, good).orElse(null));
    }

    private static Set<LocalDate> marked(TableState state, ConfiguredCheck check, Set<Incident.Mark> marks) {
        return Incidents.of(state).stream()
                .filter(incident -> incident.mark() != null
                        && marks.contains(incident.mark())
                        && (incident.check() == null || incident.check().equals(check.name())))
                .flatMap(incident -> incident.days().stream())
                .collect(toCollection(TreeSet::new));
    }
}
