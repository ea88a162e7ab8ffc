package io.factwatch.run;

import static java.util.stream.Collectors.toSet;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Attempt;
import io.factwatch.common.Lazy;
import io.factwatch.common.Parallel;
import io.factwatch.common.UsageException;
import io.factwatch.config.Policy;
import io.factwatch.delta.Snapshot;
import io.factwatch.discovery.FittedTable;
import io.factwatch.job.RunSummary;
import io.factwatch.lifecycle.CheckState;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.lifecycle.ScanFinding;
import io.factwatch.lifecycle.Settled;
import io.factwatch.lifecycle.StoredChecks;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.store.Result;
import io.factwatch.store.Sequence;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Carries out a run or a scan: judges tables side by side, and hands their outcomes to the store step. */
public final class Runner {
    private static final int TABLES_AT_ONCE = 8;
    private static final int TABLES_PER_ROUND = 32;

    /** Results are stored once this many wait, so that a first run on many tables does not hold them all. */
    private static final int ROWS_PER_COMMIT = 60_000;

    /** What the store holds as a job starts. Its results are read only for a table whose state cannot order them. */
    private record Stored(Map<String, TableState> states, Lazy<Map<String, Sequence>> newestResults) {
        TableState of(String table) {
            return Objects.requireNonNull(states.get(table));
        }
    }

    private final SparkSession spark;
    private final ResolvedConfig config;
    private final Execution run;
    private final Consumer<String> progress;
    private final Store store;

    public Runner(SparkSession spark, ResolvedConfig config, Execution run, Consumer<String> progress) {
        this.spark = spark;
        this.config = config;
        this.run = run;
        this.progress = progress;
        this.store = new Store(spark, config.store());
    }

    public RunSummary run(List<String> keys) {
        List<WatchedTable> tables = config.select(keys).stream()
                .filter(table -> run.kind() == JobKind.RUN || table.provesKeys())
                .toList();
        if (tables.isEmpty()) {
            throw new UsageException("There is nothing to scan: no table has a grain, grain-nulls or scd2 check.");
        }
        List<String> mayHaveRaced = new ArrayList<>();
        RunSummary summary = run(tables, outcome -> {
            if (run.kind() == JobKind.SCAN ? mayBeOverridden(outcome) : outcome.partlyProven()) {
                mayHaveRaced.add(outcome.watched().key());
            }
        });
        return summary.problems().isEmpty() ? withLostScans(summary, mayHaveRaced) : summary;
    }

    private RunSummary run(List<WatchedTable> tables, Consumer<TableOutcome> audience) {
        Supplier<Stored> loading =
                Parallel.start(() -> load(tables.stream().map(WatchedTable::key).toList()));
        Map<String, PinnedTable> early = new ConcurrentHashMap<>();
        Parallel.map(
                tables.subList(0, Math.min(tables.size(), TABLES_AT_ONCE)),
                TABLES_AT_ONCE,
                table -> early.put(table.key(), prepare(table)));
        Stored stored = loading.get();
        tables.forEach(table -> pin(table).requireKnownTo(stored.of(table.key())));

        OutcomeWriter writer = new OutcomeWriter(store, run, progress);
        Map<String, Map<String, CheckState>> settled = new HashMap<>();
        UpstreamBlame blame =
                new UpstreamBlame(config, key -> checkStates(stored.of(key), settled.getOrDefault(key, Map.of())));
        Set<String> sources = tables.stream()
                .flatMap(table -> config.withUpstream(table.config().upstream()).stream())
                .collect(toSet());
        List<TableOutcome> waiting = new ArrayList<>();
        List<Result> results = new ArrayList<>();
        List<Result> stillOpen = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (int from = 0; from < tables.size(); from += TABLES_PER_ROUND) {
            waiting.addAll(Parallel.map(
                    tables.subList(from, Math.min(tables.size(), from + TABLES_PER_ROUND)),
                    TABLES_AT_ONCE,
                    table -> judge(table, early.remove(table.key()), stored)));
            if (from + TABLES_PER_ROUND >= tables.size()
                    || waiting.stream()
                                    .mapToLong(outcome -> outcome.judged().size())
                                    .sum()
                            >= ROWS_PER_COMMIT) {
                waiting.stream()
                        .filter(outcome -> sources.contains(outcome.watched().key()))
                        .forEach(outcome -> settled.put(outcome.watched().key(), outcome.states()));
                OutcomeWriter.Written written =
                        writer.write(waiting.stream().map(blame::explain).toList());
                problems.addAll(written.problems());
                for (TableOutcome outcome : written.outcomes()) {
                    outcome.results(Settled.Role.CURRENT).forEach(results::add);
                    outcome.results(Settled.Role.CARRIED).filter(Result::alerts).forEach(stillOpen::add);
                    audience.accept(outcome);
                }
                waiting.clear();
            }
        }
        writer.bestEffort(
                "tidy the store",
                () -> store.tidy(
                        tables.stream().map(table -> stored.of(table.key())).toList()));
        return new RunSummary(run.runId(), List.copyOf(results), List.copyOf(stillOpen), List.copyOf(problems));
    }

    private Stored load(List<String> keys) {
        boolean hasResults = store.create();
        return new Stored(
                store.load(config.withUpstream(keys)),
                new Lazy<>(() -> hasResults ? store.newestResults(keys) : Map.of()));
    }

    private static Map<String, CheckState> checkStates(TableState state, Map<String, CheckState> newer) {
        Map<String, CheckState> all = new HashMap<>(newer);
        state.names(TableState.Kind.LEDGER).stream()
                .filter(check -> !newer.containsKey(check))
                .forEach(check -> Attempt.of(
                                () -> StoredChecks.state(state, check).orElseThrow())
                        .value()
                        .ifPresent(own -> all.put(check, own)));
        return all;
    }

    /** Only a run that proves part of a table can pass what a scan has just failed. */
    private static boolean mayBeOverridden(TableOutcome scan) {
        Policy policy = scan.watched().config().policy();
        return (policy.scope() == Policy.Reach.SLICE || policy.firstRunDays() != null)
                && scan.results(Settled.Role.CURRENT).anyMatch(Result::alerts);
    }

    /**
     * A partial pass on a newer version outranks the failure of a scan that overlapped it. Whichever of the two jobs ends
     * last sees both, and scans the table again.
     */
    private RunSummary withLostScans(RunSummary summary, List<String> keys) {
        List<WatchedTable> lost = keys.isEmpty()
                ? List.of()
                : store.load(keys).values().stream()
                        .filter(state -> state.names(TableState.Kind.SCAN).stream()
                                .anyMatch(check -> StoredChecks.state(state, check)
                                        .flatMap(own ->
                                                ScanFinding.of(state, check).filter(scan -> scan.isMissedBy(own)))
                                        .isPresent()))
                        .map(state -> config.table(state.table()))
                        .toList();
        if (lost.isEmpty()) {
            return summary;
        }
        RunSummary again = new Runner(
                        spark,
                        config,
                        new Execution(JobKind.SCAN, run.runId(), run.now(), null, null, run.launcher()),
                        progress)
                .run(lost, unused -> {});
        Set<List<String>> replaced = again.results().stream()
                .map(result -> List.of(result.tableName(), result.checkName()))
                .collect(toSet());
        Stream<Result> kept = summary.results().stream()
                .filter(result -> !replaced.contains(List.of(result.tableName(), result.checkName())));
        return new RunSummary(
                run.runId(),
                Stream.concat(kept, again.results().stream()).toList(),
                summary.stillOpen(),
                again.problems());
    }

    private PinnedTable pin(WatchedTable table) {
        return new PinnedTable(spark, table.config(), run);
    }

    /** Does what needs no stored state, while the store is being read. */
    private PinnedTable prepare(WatchedTable watched) {
        PinnedTable table = pin(watched);
        // Most tables of a schema have not changed, and never need their list of files.
        table.tryOpen()
                .filter(unused -> !watched.isFound())
                .ifPresent(opened -> Parallel.headStart(
                        run.kind() == JobKind.SCAN ? opened::count : () -> Snapshot.replayLog(opened.rows())));
        return table;
    }

    private TableOutcome judge(WatchedTable watched, @Nullable PinnedTable early, Stored stored) {
        TableState state = stored.of(watched.key());

        PinnedTable table =
                early != null && early.tryOpen().isPresent() && !early.isBehind(state) ? early : pin(watched);
        progress.accept("Checking " + watched.key()
                + table.tryOpen()
                        .map(Snapshot::version)
                        .map(version -> " at version " + version)
                        .orElse(""));
        WatchedSchema schema = config.schemaOf(watched.key()).orElse(null);
        if (schema == null) {
            return judge(watched, table, stored, Optional.empty());
        }
        Attempt<FittedTable> fitting = Attempt.of(() -> FittedTable.to(table.table(), schema, watched, state, true));
        // A state that cannot be read costs only this table's results.
        Optional<FittedTable> fit = fitting.value()
                .or(() -> Attempt.of(() -> FittedTable.kept(schema, watched, state))
                        .value());
        WatchedTable fitted = fit.map(FittedTable::table).orElse(watched);
        // A table that cannot be opened fails each check in the usual way.
        TableOutcome outcome = judge(
                fitted,
                table.under(fitted.config()),
                stored,
                fitting.failure()
                        .filter(unused -> fit.isEmpty() || table.tryOpen().isPresent()));
        return fit.map(outcome::of).orElse(outcome);
    }

    /** A {@code fault} makes an error of every check. */
    private TableOutcome judge(WatchedTable watched, PinnedTable table, Stored stored, Optional<String> fault) {
        TableState state = stored.of(watched.key());
        TableIdentity known = TableIdentity.of(state, watched.config());
        TableIdentity identity = table.tryOpen()
                .map(opened -> known.advancedTo(watched.config(), opened.bookmark(), !table.isBehind(state)))
                .orElse(known);
        boolean isNew = !TableIdentity.isStoredIn(state);
        Sequence newest = isNew || identity.generation() != known.generation()
                ? stored.newestResults.get().get(watched.key())
                : null;
        TableRun tableRun = new TableRun(
                watched, table, newest == null ? identity : identity.after(newest), run, state, config.store());
        boolean lostItsState =
                newest != null && isNew && state.names(TableState.Kind.LEDGER).isEmpty();
        return fault.isPresent()
                ? tableRun.failed(fault.get())
                : tableRun.runOrFail(
                        () -> lostItsState ? store.openFailures(List.of(watched.key()), run.now()) : List.of());
    }
}
