package io.factwatch.store;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.apache.spark.sql.functions.col;

import io.factwatch.check.Coverage;
import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.common.Json;
import io.factwatch.common.Parallel;
import io.factwatch.common.Sql;
import io.factwatch.common.Templates;
import io.factwatch.common.Times;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import io.factwatch.config.StoreConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.KeyIndex;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** The tables of one store. Any number of processes may use it at once. */
public final class Store {
    /** Past this much superseded state, a run spends longer reading it than tidying would take. */
    private static final long MOST_SUPERSEDED_CHARACTERS = 48L << 20;

    private final SparkSession spark;
    private final StoreConfig config;
    private final StoreTable metrics;
    private final StoreTable state;
    private final StoreTable audits;
    private final StoreTable keyIndex;
    private final @Nullable StoreTable samples;

    public Store(SparkSession spark, StoreConfig config) {
        this.spark = spark;
        this.config = config;
        metrics = new StoreTable(spark, config.metrics(), StoreConfig.METRICS, null);
        state = new StoreTable(spark, config.state(), StoreConfig.STATE, metrics);
        audits = new StoreTable(spark, config.audits(), StoreConfig.AUDITS, metrics);
        keyIndex = new StoreTable(spark, config.keyIndex(), StoreConfig.KEY_INDEX, metrics);
        samples =
                config.samples() == null ? null : new StoreTable(spark, config.samples(), StoreConfig.SAMPLES, metrics);
    }

    /** Creates what is missing. The state table comes last, so a store that has it is whole. Returns whether it may hold results. */
    public boolean create() {
        metrics.requireSafeCommits();
        Supplier<Boolean> hasMetrics = Parallel.start(metrics::exists);
        boolean hasState = state.exists();
        if (hasMetrics.get() && hasState) {
            return true;
        }
        if (config.location().isPath()) {
            metrics.createIfAbsent();
        } else {
            createSchema();
            metrics.createIfAbsent();
            StoreViews.all(config)
                    .forEach((name, query) -> execute("CREATE VIEW IF NOT EXISTS "
                            + config.location().child(name).sql() + " AS " + query));
            if (samples != null && config.location().child(StoreConfig.SAMPLES).equals(config.samples())) {
                samples.createIfAbsent();
            }
        }
        state.createIfAbsent();
        return hasMetrics.get();
    }

    private void createSchema() {
        if (!config.location().isPath()
                && !spark.catalog().databaseExists(config.location().sql())) {
            execute("CREATE SCHEMA IF NOT EXISTS " + config.location().sql());
        }
    }

    public boolean hasResults() {
        return metrics.exists();
    }

    /** Throws if the store's place holds other tables, or a newer format. It writes nothing. */
    public void verify() {
        Stream.of(metrics, state, audits, samples).filter(Objects::nonNull).forEach(StoreTable::exists);
    }

    /** Makes the store's tables and views usable by their bare names in this session, as far as the SQL names them. */
    public void bringIntoScope(String sql) {
        create();
        Map<String, String> queries = new HashMap<>(StoreViews.all(config));
        queries.put("metrics", "SELECT * FROM " + metrics.sql());
        Stream.of(audits, samples)
                .filter(Objects::nonNull)
                .filter(table -> sql.toLowerCase(Locale.ROOT).contains(table.name()))
                .forEach(table -> {
                    table.createIfAbsent();
                    queries.put(table.name(), "SELECT * FROM " + table.sql());
                });
        queries.keySet().removeIf(name -> !sql.toLowerCase(Locale.ROOT).contains(name));
        queries.forEach((name, query) -> execute("CREATE OR REPLACE TEMPORARY VIEW " + name + " AS " + query));
    }

    /** The state of these tables; empty where there is none, or no store. */
    public Map<String, TableState> load(Collection<String> tables) {
        return load(tables, functions.lit(true));
    }

    /** Only their documents of one kind. */
    public Map<String, TableState> load(Collection<String> tables, TableState.Kind kind) {
        return load(tables, col("kind").equalTo(Words.lowerCase(kind)));
    }

    private Map<String, TableState> load(Collection<String> tables, Column wanted) {
        List<Row> rows = tables.isEmpty() || !state.exists()
                ? List.of()
                : state.rows()
                        .where(StateAddress.among(tables).and(wanted))
                        .select("table_name", "kind", "name", "sequence", "body")
                        .collectAsList();
        Map<String, List<TableState.Version>> versions = new HashMap<>();
        for (Row row : rows) {
            StateAddress address = StateAddress.read(row.getString(0), row.getString(2));
            versions.computeIfAbsent(address.table(), unused -> new ArrayList<>())
                    .add(new TableState.Version(row.getString(1), address.name(), row.getString(3), row.getString(4)));
        }
        Map<String, TableState> states = new LinkedHashMap<>();
        tables.forEach(table -> states.put(table, new TableState(table, versions.getOrDefault(table, List.of()))));
        return states;
    }

    public TableState load(String table) {
        return Objects.requireNonNull(load(List.of(table)).get(table));
    }

    /** The sequence of each table's newest result. It says what a new one has to follow when the state cannot. */
    public Map<String, Sequence> newestResults(Collection<String> tables) {
        return metrics
                .rows()
                .where(col("table_name").isin(tables.toArray()))
                .groupBy("table_name")
                .agg(functions.max("sequence"))
                .collectAsList()
                .stream()
                .collect(toMap(row -> row.getString(0), row -> Sequence.parse(row.getString(1))));
    }

    /** The tables that were found in a schema and, as far as their results show, are still watched. */
    public List<String> watchedIn(String schema) {
        return !metrics.exists()
                ? List.of()
                : metrics
                        .rows()
                        .where(col("table_name").startsWith(schema + "."))
                        .groupBy("table_name")
                        .agg(functions
                                .max_by(col("check_type"), col("sequence"))
                                .as("last"))
                        .where(col("last").notEqual(WatchedSchema.PRESENCE))
                        .collectAsList()
                        .stream()
                        .map(row -> row.getString(0))
                        .toList();
    }

    /** A failure as {@code metrics} has it. */
    public record Failing(String table, String check, Verdict verdict, Instant openedAt) {}

    /** The failures that these tables' last runs left open. */
    public List<Failing> openFailures(Collection<String> tables, Instant now) {
        return spark
                .sql(StoreViews.open(resultsOf(config, tables), StoreViews.clock(now)))
                .where("status = 'fail'")
                .selectExpr(
                        "table_name",
                        "check_name",
                        "column_name",
                        "segment",
                        "unix_date(day)",
                        "message",
                        "observed",
                        "expected",
                        "lower_bound",
                        "upper_bound",
                        "rows_checked",
                        "unix_micros(coalesce(opened_at, run_at))",
                        "upper(severity)")
                .collectAsList()
                .stream()
                .map(row -> new Failing(
                        row.getString(0),
                        row.getString(1),
                        Verdict.of(Status.FAIL, row.getString(5))
                                .about(
                                        row.getString(2),
                                        row.getString(3),
                                        row.isNullAt(4) ? null : LocalDate.ofEpochDay(row.getInt(4)))
                                .observed(row.getAs(6))
                                .band(row.getAs(7), row.getAs(8), row.getAs(9))
                                .rows(row.<Long>getAs(10))
                                .severity(Severity.valueOf(row.getString(12)))
                                // A day is judged again as closely as its date allows. The table as a whole needs a
                                // full pass.
                                .depth(row.isNullAt(4) ? Coverage.Depth.BASELINE : Coverage.Depth.ROWS)
                                .build(),
                        Times.instant(row.getLong(11))))
                .toList();
    }

    /** Writes results, then the state that says they were written. */
    public void commit(List<MetricRow> rows, List<StateUpdate> updates) {
        metrics.append(rows.stream().map(MetricRow::columns).toList());
        state.append(updates.stream().flatMap(StateUpdate::rows).toList());
    }

    /** Makes the place for {@link #addAudit}. An audit needs no other table of the store, and creates none. */
    public void createAudits() {
        audits.requireSafeCommits();
        if (!audits.exists()) {
            createSchema();
            audits.createIfAbsent();
        }
    }

    /** Keeps an audit's results where no alert reads them. */
    public void addAudit(List<Result> results, String batch, String mode) {
        audits.append(results.stream()
                .map(result -> {
                    Map<String, @Nullable Object> columns = result.columns();
                    columns.putAll(Map.of("batch", batch, "mode", mode));
                    return columns;
                })
                .toList());
    }

    /** Where the fingerprints of one proof of a table are kept. The table is created by the first that are written. */
    public KeyIndex.Storage keyIndex(String table, String proof) {
        return new StoredKeyIndex(keyIndex, table, proof);
    }

    public void addSamples(List<KeySample> keys) {
        if (samples != null) {
            samples.append(keys.stream().map(KeySample::columns).toList());
        }
    }

    public void expireSamples(Collection<String> tables, Instant now) {
        if (samples != null && !tables.isEmpty() && samples.exists()) {
            samples.delete(named(tables) + " AND expires_at <= timestamp_micros(" + Times.micros(now) + ")");
        }
    }

    /** The failures of these tables that ever alerted, open or not. */
    public List<StoredFailure> pastFailures(Collection<String> tables) {
        return StoredFailure.past(spark, metrics.sql(), tables);
    }

    /** The sampled keys that have not been deleted, if samples are kept. */
    public Optional<Dataset<Row>> samples() {
        return Optional.ofNullable(samples).filter(StoreTable::exists).map(StoreTable::rows);
    }

    /** Starts on the list of files that {@link #amend} needs. */
    public void prepareToAmend() {
        Parallel.headStart(() -> Snapshot.replayLog(metrics.rows()));
    }

    /** Replaces the message and details of stored failures with those given. */
    public void amend(List<MetricRow> rows) {
        if (rows.isEmpty()) {
            return;
        }
        Map<String, Result> byMatch =
                rows.stream().collect(toMap(Store::matching, MetricRow::result, (first, second) -> first));
        Function<Function<Result, String>, String> choice = value -> byMatch.entrySet().stream()
                .map(entry -> " WHEN " + entry.getKey() + " THEN " + value.apply(entry.getValue()))
                .collect(joining("", "CASE", " END"));
        execute("UPDATE " + metrics.sql() + " SET message = " + choice.apply(result -> Sql.literal(result.message()))
                + ", details = from_json(" + choice.apply(result -> Sql.literal(Json.write(result.details())))
                + ", 'map<string,string>')"
                + " WHERE "
                + named(rows.stream().map(row -> row.result().tableName()).toList()) + " AND ("
                + String.join(" OR ", byMatch.keySet()) + ")");
    }

    private static String matching(MetricRow row) {
        Result result = row.result();
        return "(run_id = " + Sql.literal(result.runId()) + " AND sequence = "
                + Sql.literal(row.sequence().text()) + " AND table_name = " + Sql.literal(result.tableName())
                + " AND check_name = " + Sql.literal(result.checkName())
                + " AND column_name <=> " + (result.columnName() == null ? "NULL" : Sql.literal(result.columnName()))
                + " AND segment <=> " + (result.segment() == null ? "NULL" : Sql.literal(result.segment()))
                + " AND unix_date(day) <=> "
                + (result.day() == null ? "NULL" : result.day().toEpochDay()) + ")";
    }

    /** Drops superseded state and merges small files, about once a month for a nightly job. No result is deleted. */
    public void tidy(Collection<TableState> loaded) {
        boolean bulky =
                loaded.stream().mapToLong(TableState::supersededCharacters).sum() > MOST_SUPERSEDED_CHARACTERS;
        if (!bulky && loaded.stream().noneMatch(TableState::hasManyVersions)) {
            return;
        }
        String tables = named(loaded.stream()
                .flatMap(each -> Stream.of(
                        each.table(),
                        StateAddress.partitionOf(each.table()),
                        each.table().replaceFirst("\\..*", "")))
                .toList());
        execute(Templates.fill(Store.class, "drop_superseded.sql", Map.of("state", state.sql(), "tables", tables)));
        Stream.of(state, metrics, audits, samples)
                .filter(Objects::nonNull)
                .filter(StoreTable::exists)
                .forEach(table -> {
                    execute("OPTIMIZE " + table.sql() + " WHERE " + tables);
                    execute("VACUUM " + table.sql());
                });
        if (keyIndex.exists()) {
            StoredKeyIndex.dropUnused(keyIndex, loaded);
            execute("VACUUM " + keyIndex.sql());
        }
    }

    /** A subquery for the results of these monitored tables. */
    public static String resultsOf(StoreConfig store, Collection<String> tables) {
        return "(SELECT * FROM " + store.metrics().sql() + " WHERE " + named(tables) + ")";
    }

    /** The condition for the rows about these monitored tables. */
    public static String named(Collection<String> tables) {
        return tables.stream().distinct().map(Sql::literal).collect(joining(", ", "table_name IN (", ")"));
    }

    private void execute(String sql) {
        Conflicts.retry(() -> spark.sql(sql).collectAsList());
    }
}
