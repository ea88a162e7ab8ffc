package io.factwatch.job;

import io.factwatch.audit.Auditor;
import io.factwatch.audit.Batch;
import io.factwatch.backtest.Backtest;
import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Attempt;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Launcher;
import io.factwatch.common.UsageException;
import io.factwatch.config.ConfigFile;
import io.factwatch.config.ConfigSource;
import io.factwatch.delta.DerivedFilters;
import io.factwatch.discovery.Discovery;
import io.factwatch.discovery.Roster;
import io.factwatch.lifecycle.Acceptor;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.notify.Notifier;
import io.factwatch.profile.ConfigWriter;
import io.factwatch.profile.Finding;
import io.factwatch.profile.Profiler;
import io.factwatch.profile.TableFinder;
import io.factwatch.run.Artifacts;
import io.factwatch.run.RowsQuery;
import io.factwatch.run.SchemaRunner;
import io.factwatch.run.Validator;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.nio.file.Path;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of one config, on a Spark session that is left as it was found. Monitored tables are only read.
 *
 * <pre>{@code
 * Factwatch.of(spark, Path.of("factwatch.conf")).run().throwIfFailed();
 * }</pre>
 *
 * <p>A check that fails or cannot be evaluated is a result, not an exception. A wrong config or request throws {@link
 * UsageException}, and a store that cannot be opened {@link FactwatchException}.
 */
public final class Factwatch {
    private final SparkSession spark;
    private final ResolvedConfig resolved;
    private final Clock clock;
    private final Consumer<String> progress;
    private final @Nullable Launcher launcher;

    private Factwatch(
            SparkSession spark,
            ResolvedConfig resolved,
            Clock clock,
            Consumer<String> progress,
            @Nullable Launcher launcher) {
        this.launcher = launcher;
        this.spark = spark;
        this.resolved = resolved;
        this.clock = clock;
        this.progress = progress;
    }

    public static Factwatch of(SparkSession spark, Path config) {
        return of(spark, ResolvedConfig.read(ConfigFile.at(config)));
    }

    /** Reads the config from a local path, a Volume or an object store. */
    public static Factwatch of(SparkSession spark, String config) {
        return of(spark, ResolvedConfig.read(ConfigSource.at(config, () -> spark)));
    }

    public static Factwatch of(SparkSession spark, ResolvedConfig resolved) {
        Artifacts.share(spark);
        return new Factwatch(spark, resolved, resolved.clock(Clock.systemUTC()), step -> {}, null);
    }

    /** Profiles tables, or every table of a schema or folder, and returns a commented config. About four passes each. */
    public static String init(
            SparkSession spark, List<String> tables, @Nullable String store, Consumer<String> progress) {
        Artifacts.share(spark);
        return ConfigWriter.write(
                store,
                TableFinder.expand(spark, tables).stream()
                        .map(table -> {
                            progress.accept("Profiling " + table);
                            Finding finding = Profiler.profile(spark, table);
                            if (finding instanceof Finding.Unreadable unreadable) {
                                progress.accept(unreadable.sentence());
                            }
                            return finding;
                        })
                        .toList());
    }

    public Factwatch withClock(Clock other) {
        return new Factwatch(spark, resolved, other, progress, launcher);
    }

    /** Reports each step as a line of text, from any thread. */
    public Factwatch withProgress(Consumer<String> listener) {
        return new Factwatch(spark, resolved, clock, listener, launcher);
    }

    /** Words the next step of each failure as a line for this launcher. With null, the default, it is SQL. */
    public Factwatch withLauncher(@Nullable Launcher other) {
        return new Factwatch(spark, resolved, clock, progress, other);
    }

    public RunSummary run() {
        return run(RunOptions.all());
    }

    /** The job after a load. It reads what changed since the last run, and shuffles 8 bytes for each new row's key. */
    public RunSummary run(RunOptions options) {
        return execute(JobKind.RUN, options);
    }

    public RunSummary scan() {
        return scan(RunOptions.all());
    }

    /** Proves every key on the whole table, trusting nothing stored. It shuffles 8 bytes a row. */
    public RunSummary scan(RunOptions options) {
        if (options.day() != null || options.slice() != null) {
            throw new UsageException("A scan covers the whole table, so it takes no day and no slice.");
        }
        return execute(JobKind.SCAN, options);
    }

    /**
     * Judges a batch as if it had been written to a table of the config. The query is computed once and its rows are kept
     * on the executors. It opens no failure and moves no baseline.
     */
    public Audit audit(String table, Dataset<Row> batch, AuditOptions options) {
        // Inside foreachBatch, a batch has a session of its own.
        Artifacts.share(batch.sparkSession());
        return audit(batch.sparkSession(), table, () -> Batch.of(batch), options);
    }

    /** The same for a batch that lies in a table or at a path. A Delta table is held to its present version. */
    public Audit audit(String table, String batch, AuditOptions options) {
        return audit(spark, table, () -> Batch.at(spark, ConfigFile.typedLocation(batch)), options);
    }

    private Audit audit(SparkSession session, String table, Supplier<Batch> batch, AuditOptions options) {
        Execution run = execution(JobKind.AUDIT, new RunOptions(List.of(), null, null, options.runId()));
        Auditor auditor = new Auditor(session, discovery().table(table, true), resolved.store(), run, options);
        return new Audit(DerivedFilters.without(session, () -> auditor.audit(batch, progress)));
    }

    /** Replays the per-day checks over history. It writes nothing. */
    public List<CheckReplay> backtest(BacktestOptions options) {
        Discovery discovery = discovery();
        List<Roster> rosters = Stream.concat(
                        discovery.rosters(options.tables()).stream(), discovery.named(options.tables()).stream())
                .toList();
        rosters.stream()
                .flatMap(roster -> Stream.ofNullable(roster.fault()))
                .findFirst()
                .ifPresent(fault -> {
                    throw new FactwatchException(fault + ".");
                });
        List<String> keys = discovery.keys(options.tables(), rosters);
        if (keys.isEmpty()) {
            throw new UsageException("There is nothing to replay: no table was found.");
        }
        BacktestOptions chosen = new BacktestOptions(keys, options.from(), options.to(), options.badDays());
        return DerivedFilters.without(
                spark,
                () -> new Backtest(
                                spark,
                                resolved.with(discovery.fitted(rosters)),
                                execution(JobKind.BACKTEST, RunOptions.all()),
                                chosen,
                                progress)
                        .replay());
    }

    /** Throws {@link InvalidConfigException} with everything in the config that the tables' schemas contradict. */
    public void validate() {
        Validator.validate(spark, resolved);
    }

    /** Accepts failures as intended, and returns a sentence for each. A schema's key accepts that it has another place. */
    public List<String> accept(AcceptOptions options) {
        Store store = store();
        List<WatchedTable> tables = discovery().toAccept(options.table());
        Map<String, TableState> states =
                store.load(tables.stream().map(WatchedTable::key).toList());
        Execution run = execution(JobKind.ACCEPT, RunOptions.all());
        List<Acceptor.Accepted> accepted = tables.stream()
                .map(table -> Acceptor.accept(Objects.requireNonNull(states.get(table.key())), table, options, run))
                .toList();
        store.create();
        store.commit(
                accepted.stream().flatMap(each -> each.rows().stream()).toList(),
                accepted.stream().map(Acceptor.Accepted::update).toList());
        return accepted.stream().flatMap(each -> each.sentences().stream()).toList();
    }

    /**
     * The rows that break a row rule, a grain, a {@code references} or a {@code sql} check, in the table as it stands now.
     * Nothing is read until the Dataset is used, and nothing is stored.
     */
    public Dataset<Row> rows(String table, String check) {
        return spark.sql(rowsSql(table, check));
    }

    /** The query behind {@link #rows}. */
    public String rowsSql(String table, String check) {
        return RowsQuery.sql(spark, store(), discovery().table(table, true), check);
    }

    /**
     * Tells the webhooks what they have not heard, as {@code alerts} does: also of tables whose jobs have stopped coming. It
     * reads only the store, and returns a sentence for each message that could not be sent.
     */
    public List<String> notifyWebhooks() {
        return notifier().all();
    }

    public IncidentLog incidents() {
        return new IncidentLog(store(), discovery().known(), clock);
    }

    private Notifier notifier() {
        boolean toldOfSchemas = resolved.schemas().stream()
                .anyMatch(schema -> !schema.template().webhooks().isEmpty());
        // The notifier reports a store that cannot be read, which must not hide a run's verdicts.
        ResolvedConfig known = !toldOfSchemas
                ? resolved
                : Attempt.of(discovery()::known)
                        .value()
                        .orElseGet(() -> resolved.with(resolved.schemas().stream()
                                .map(WatchedSchema::template)
                                .toList()));
        return new Notifier(spark, known, clock.instant(), progress);
    }

    private Discovery discovery() {
        return new Discovery(spark, resolved);
    }

    private Store store() {
        return new Store(spark, resolved.store());
    }

    private RunSummary execute(JobKind kind, RunOptions options) {
        RunSummary summary = DerivedFilters.without(
                spark,
                () -> new SchemaRunner(spark, resolved, execution(kind, options), progress).run(options.tables()));
        return summary.withUnsent(notifier().after(summary));
    }

    private Execution execution(JobKind kind, RunOptions options) {
        String runId = Objects.requireNonNullElseGet(
                options.runId(), () -> UUID.randomUUID().toString());
        return new Execution(
                kind, runId, clock.instant().truncatedTo(ChronoUnit.MICROS), options.day(), options.slice(), launcher);
    }
}
