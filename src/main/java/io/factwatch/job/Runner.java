package io.factwatch.job;

import static java.util.stream.Collectors.toMap;

import io.factwatch.check.WatchedTable;
import io.factwatch.check.Watchlist;
import io.factwatch.common.Errors;
import io.factwatch.common.Parallel;
import io.factwatch.common.UsageException;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Snapshot;
import io.factwatch.store.MetricRow;
import io.factwatch.store.Result;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Carries out a run or a scan: judges tables side by side, stores their results in few commits, then diagnoses. */
final class Runner {
    private static final int TABLES_AT_ONCE = 8;
    private static final int TABLES_PER_ROUND = 32;

    /** Results are stored once this many wait, so that a first run on many tables does not hold them all. */
    private static final int ROWS_PER_COMMIT = 60_000;

    private final SparkSession spark;
    private final Watchlist watchlist;
    private final Execution run;
    private final Consumer<String> progress;
    private final Store store;
    private final List<Result> results = new ArrayList<>();
    private final List<Result> stillOpen = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    Runner(SparkSession spark, Watchlist watchlist, Execution run, Consumer<String> progress) {
        this.spark = spark;
        this.watchlist = watchlist;
        this.run = run;
        this.progress = progress;
        this.store = new Store(spark, watchlist.store());
    }

    RunSummary run(List<String> keys) {
        List<WatchedTable> tables = watchlist.select(keys).stream()
                .filter(table -> run.kind() == JobKind.RUN || table.provesKeys())
                .toList();
        if (tables.isEmpty()) {
            throw new UsageException("There is nothing to scan: no table has a grain, grain-nulls or scd2 check.");
        }
        Supplier<Map<String, TableState>> loading = Parallel.start(() -> {
            store.create();
            return store.load(watchlist.withUpstream(
                    tables.stream().map(WatchedTable::key).toList()));
        });
        Map<String, PinnedTable> early = new ConcurrentHashMap<>();
        Parallel.map(
                tables.subList(0, Math.min(tables.size(), TABLES_AT_ONCE)),
                TABLES_AT_ONCE,
                table -> early.put(table.key(), prepare(table)));
        Map<String, TableState> states = loading.get();
        Function<WatchedTable, TableState> stateOf = table -> Objects.requireNonNull(states.get(table.key()));
        tables.forEach(table -> refuseOtherTable(table, stateOf.apply(table)));

        List<TableOutcome> waiting = new ArrayList<>();
        for (int from = 0; from < tables.size(); from += TABLES_PER_ROUND) {
            waiting.addAll(Parallel.map(
                    tables.subList(from, Math.min(tables.size(), from + TABLES_PER_ROUND)),
                    TABLES_AT_ONCE,
                    table -> judge(table, early.remove(table.key()), stateOf.apply(table))));
            if (from + TABLES_PER_ROUND >= tables.size()
                    || waiting.stream().flatMap(TableOutcome::judged).count() >= ROWS_PER_COMMIT) {
                finish(waiting, states);
                waiting.clear();
            }
        }
        bestEffort(
                "tidy the store", () -> store.tidy(tables.stream().map(stateOf).toList()));
        return new RunSummary(run.runId(), List.copyOf(results), List.copyOf(stillOpen), List.copyOf(problems));
    }

    private PinnedTable pin(WatchedTable table) {
        return new PinnedTable(spark, table.config(), run.kind() == JobKind.RUN);
    }

    /** Does what needs no stored state, while the store is being read. */
    private PinnedTable prepare(WatchedTable watched) {
        PinnedTable table = pin(watched);
        table.tryOpen()
                .ifPresent(opened -> Parallel.headStart(
                        run.kind() == JobKind.SCAN ? opened::count : () -> Snapshot.replayLog(opened.rows())));
        return table;
    }

    private void refuseOtherTable(WatchedTable table, TableState state) {
        Binding binding = Binding.of(state, table.config());
        Bookmark seen = binding.bookmark();
        // A table that was moved or renamed still has the commit that was last seen.
        if (!binding.isFor(table.config())
                && (seen == null
                        || pin(table)
                                .tryOpen()
                                .filter(opened -> opened.follows(seen))
                                .isEmpty())) {
            throw new UsageException("The store knows " + table.key() + " as " + binding.location()
                    + ", but the config now says " + table.config().table()
                    + ". Give the table another key, or start its history afresh with: accept --table " + table.key()
                    + " --reason TEXT");
        }
    }

    private TableOutcome judge(WatchedTable watched, @Nullable PinnedTable early, TableState state) {
        // A table that was pinned before the state was read may be older than what another run has stored since.
        boolean current = early != null
                && early.tryOpen()
                        .filter(Binding.of(state, watched.config())::isReachedBy)
                        .isPresent();
        PinnedTable table = early != null && current ? early : pin(watched);
        progress.accept("Checking " + watched.key()
                + table.tryOpen()
                        .map(Snapshot::version)
                        .map(version -> " at version " + version)
                        .orElse(""));
        return new TableJob(watched, table, run, state, watchlist.store()).judge();
    }

    private void finish(List<TableOutcome> outcomes, Map<String, TableState> states) {
        Upstream upstream = new Upstream(watchlist, states);
        outcomes.forEach(upstream::explain);
        attempt(() -> new SampleKeeper(store, run.now()).keep(outcomes));
        progress.accept("Storing results");
        boolean stored = attempt(() -> store.commit(
                outcomes.stream()
                        .flatMap(TableOutcome::judged)
                        .map(TableOutcome.Judged::row)
                        .toList(),
                outcomes.stream().collect(toMap(TableOutcome::state, TableOutcome::sequence))));
        List<MetricRow> explained = new ArrayList<>();
        if (outcomes.stream().anyMatch(outcome -> new Diagnoser(outcome, progress).hasWork())) {
            store.prepareToAmend();
        }
        outcomes.forEach(outcome -> bestEffort(
                "diagnose " + outcome.watched().key(), () -> new Diagnoser(outcome, progress).explain(explained::add)));
        if (stored) {
            bestEffort("store the diagnosis", () -> store.amend(explained));
        }
        outcomes.forEach(outcome -> {
            outcome.results(Settlement.Role.CURRENT).forEach(results::add);
            outcome.results(Settlement.Role.CARRIED).filter(Result::alerts).forEach(stillOpen::add);
        });
    }

    private boolean attempt(Runnable write) {
        try {
            write.run();
            return true;
        } catch (Exception failure) {
            problems.add(Errors.describe(failure));
            return false;
        }
    }

    /** For work that no verdict depends on, and that the next run tries again. */
    private void bestEffort(String what, Runnable work) {
        try {
            work.run();
        } catch (Exception failure) {
            progress.accept("Could not " + what + ": " + Errors.describe(failure));
        }
    }
}
