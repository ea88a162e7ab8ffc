package io.factwatch.job;

import static java.util.stream.Collectors.toCollection;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Days;
import io.factwatch.check.Evidence;
import io.factwatch.check.WatchedTable;
import io.factwatch.check.Watchlist;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.store.Result;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Replays per-day checks, and other settings for them, on measurements that are taken once. */
final class Backtest {
    private static final int USUAL_DAYS = 90;
    private static final int MOST_DAYS = 1_100;

    private final SparkSession spark;
    private final Watchlist watchlist;
    private final Execution run;
    private final BacktestOptions options;
    private final Consumer<String> progress;

    Backtest(
            SparkSession spark,
            Watchlist watchlist,
            Execution run,
            BacktestOptions options,
            Consumer<String> progress) {
        this.spark = spark;
        this.watchlist = watchlist;
        this.run = run;
        this.options = options;
        this.progress = progress;
    }

    List<CheckReplay> replay() {
        List<WatchedTable> tables = watchlist.select(options.tables());
        if (tables.stream().allMatch(table -> replayable(table).isEmpty())) {
            throw new UsageException(
                    "There is nothing to replay: no table has a `day` and a check that is judged day by day.");
        }
        Map<String, TableState> states = new Store(spark, watchlist.store())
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
        TableState state =
                Binding.of(stored, watched.config()).isFor(watched.config()) ? stored : new TableState(watched.key());
        PinnedTable table = new PinnedTable(spark, watched.config(), true);
        SharedScan scan = new SharedScan(table, run, state, replayable(watched));
        return replayable(watched).stream().map(check -> replay(table, scan, state, check));
    }

    private CheckReplay replay(PinnedTable table, SharedScan scan, TableState state, ConfiguredCheck check) {
        TableConfig config = table.config();
        LocalDate to = Objects.requireNonNullElse(
                options.to(), run.lastCompleteDay(config, check.config().lag()));
        LocalDate from = Objects.requireNonNullElse(options.from(), to.minusDays(USUAL_DAYS - 1));
        if (from.isAfter(to) || ChronoUnit.DAYS.between(from, to) >= MOST_DAYS) {
            throw new UsageException("A backtest covers from 1 to " + Words.count(MOST_DAYS, "day") + ", and " + from
                    + " to " + to + " does not.");
        }
        Long version = table.tryOpen().map(Snapshot::version).orElse(null);
        try {
            scan.require(check);
            LocalDate start =
                    Objects.requireNonNullElse(scan.measured().history().start(), to);
            LocalDate first = Collections.min(List.of(to, Collections.max(List.of(from, start))));
            NavigableSet<LocalDate> days = first.datesUntil(to.plusDays(1)).collect(toCollection(TreeSet::new));
            String definition = Binding.of(state, config).definitionOf(config, check);
            Evidence evidence = new CheckEvidence(
                    table,
                    run,
                    scan,
                    new Proofs(table, run, state, 0),
                    Ledger.of(state, check.name(), definition),
                    Acceptance.inForce(state, check.name(), definition, run.today(config)),
                    new Days(to, days, Set.of(), Map.of(), to));
            List<Result> results = check.check().judge(evidence).stream()
                    .map(verdict -> run.result(config, version, check, verdict))
                    .toList();
            List<CheckReplay.Candidate> candidates = Tuning.candidates(config, check, evidence);

            Set<LocalDate> bad = marked(state, check, Set.of(Incident.Mark.REAL, Incident.Mark.BUSINESS_FIRST));
            bad.addAll(options.badDays());
            bad.retainAll(days);
            Set<LocalDate> good = marked(state, check, Set.of(Incident.Mark.FALSE_ALARM));
            good.retainAll(days);
            good.removeAll(bad);
            return new CheckReplay(
                    config.key(),
                    check.name(),
                    first,
                    to,
                    results,
                    bad,
                    candidates,
                    Tuning.recommend(candidates, bad, good).orElse(null));
        } catch (Exception failure) {
            Result error = run.result(config, version, check, TableJob.error(config, check, failure));
            return new CheckReplay(config.key(), check.name(), from, to, List.of(error), Set.of(), List.of(), null);
        }
    }

    private static Set<LocalDate> marked(TableState state, ConfiguredCheck check, Set<Incident.Mark> marks) {
        return IncidentLog.of(state).stream()
                .filter(incident -> incident.mark() != null
                        && marks.contains(incident.mark())
                        && (incident.check() == null || incident.check().equals(check.name())))
                .flatMap(incident -> incident.days().stream())
                .collect(toCollection(TreeSet::new));
    }
}
