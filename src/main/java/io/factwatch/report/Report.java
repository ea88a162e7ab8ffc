package io.factwatch.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max_by;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.timestamp_micros;
import static org.apache.spark.sql.functions.to_json;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Parallel;
import io.factwatch.common.Times;
import io.factwatch.common.Words;
import io.factwatch.discovery.Discovery;
import io.factwatch.job.CheckReplay;
import io.factwatch.job.Factwatch;
import io.factwatch.job.Incident;
import io.factwatch.lifecycle.IncidentHistory;
import io.factwatch.store.Store;
import io.factwatch.store.StoreViews;
import io.factwatch.store.StoredFailure;
import io.factwatch.store.TableState;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;

/** Makes the HTML page, from the store or from a backtest. */
public final class Report {
    private static final int SAMPLES_SHOWN = 20;

    private Report() {}

    /** What needs attention and the last year of each table. Key values appear only {@code withSamples}. */
    public static String ofStore(SparkSession spark, ResolvedConfig config, Instant now, boolean withSamples) {
        Store store = new Store(spark, config.store());
        store.create();
        Discovery discovery = new Discovery(spark, config);
        ResolvedConfig resolved = discovery.known();
        String metrics = Store.resultsOf(resolved.store(), resolved.keys());
        // This also sends the JAR to a Spark Connect server, whose executors make the figures.
        Factwatch.of(spark, config);
        Supplier<Map<String, TableState>> states = Parallel.start(() -> store.load(resolved.keys()));
        Supplier<List<IncidentHistory>> incidents =
                Parallel.start(() -> IncidentHistory.read(store, states.get().values()));
        LastRuns runs = new LastRuns(spark, metrics, resolved, now);
        Supplier<List<StoredFailure>> open = Parallel.start(() -> spark
                .sql("SELECT " + StoredFailure.COLUMNS + " FROM ("
                        + StoreViews.openSince(metrics, runs.sql(), StoreViews.clock(now))
                        + ") ORDER BY day DESC, column_name, segment")
                .collectAsList()
                .stream()
                .map(StoredFailure::of)
                .toList());
        Map<String, Figures> figures = StoredFigures.read(spark, metrics, runs);
        Map<String, List<String>> samples =
                withSamples ? store.samples().map(rows -> samples(rows, now)).orElse(Map.of()) : Map.of();

        Page page = new Page("Factwatch", "As of " + Words.minute(now), "Needs attention");
        Exhibits exhibits = Exhibits.read(
                spark,
                metrics,
                states.get(),
                Stream.concat(
                                open.get().stream(),
                                incidents.get().stream().flatMap(history -> history.failures().stream()))
                        .toList());
        open.get().forEach(failure -> page.add(Card.of(failure, daysOfIncident(failure, incidents.get()), exhibits)));
        for (WatchedTable table : resolved.tables()) {
            table.schedule()
                    .keySet()
                    .forEach(job -> table.overdue(job, runs.of(table.key(), job).orElse(null), now)
                            .ifPresent(message -> page.add(Card.overdue(
                                    table.key(), job, message, table.config().policy()))));
            if (discovery.hasLeft(table.key())
                    || (!table.isFound() && config.schemaOf(table.key()).isPresent())) {
                continue;
            }
            page.add(new Page.Table(
                    table.key(),
                    table.config().description(),
                    table.config().policy().owner(),
                    runs.of(table.key(), "run")
                            .map(run -> "Last run: " + Words.minute(run))
                            .orElse("Never run"),
                    figures.getOrDefault(table.key(), new TableCharts().figures()),
                    samples.getOrDefault(table.key(), List.of())));
        }
        page.setIncidents(incidents.get(), exhibits);
        return page.render();
    }

    /** The same charts for checks that were replayed. */
    public static String ofBacktest(ResolvedConfig resolved, List<CheckReplay> replays) {
        Page page = new Page(
                "Factwatch backtest",
                replays.get(0).from() + " to " + replays.get(0).to(),
                "Would have fired");
        replays.stream()
                .collect(groupingBy(CheckReplay::table, LinkedHashMap::new, Collectors.toList()))
                .forEach((key, own) -> {
                    TableCharts charts = new TableCharts();
                    own.stream().flatMap(replay -> replay.results().stream()).forEach(result -> {
                        Health health = Health.of(result);
                        if (health.failed()) {
                            page.add(Card.of(StoredFailure.replayed(result), List.of(), Exhibits.withoutStore()));
                        }
                        if (result.day() != null) {
                            charts.add(Point.of(result));
                        }
                    });
                    page.add(new Page.Table(
                            key,
                            resolved.schemaOf(key).isPresent()
                                    ? null
                                    : resolved.table(key).config().description(),
                            null,
                            Words.count(own.size(), "check") + " replayed",
                            charts.figures(),
                            List.of()));
                });
        return page.render();
    }

    private static List<LocalDate> daysOfIncident(StoredFailure failure, List<IncidentHistory> incidents) {
        return incidents.stream()
                .map(IncidentHistory::incident)
                .filter(incident -> incident.closedAt() == null
                        && incident.table().equals(failure.table())
                        && failure.check().equals(incident.check()))
                .findFirst()
                .map(Incident::days)
                .orElse(List.of());
    }

    private static Map<String, List<String>> samples(Dataset<Row> samples, Instant now) {
        return samples
                .where(col("expires_at").gt(timestamp_micros(lit(Times.micros(now)))))
                .groupBy(
                        col("table_name"),
                        col("check_name"),
                        to_json(col("key")).as("key"))
                .agg(
                        functions.max("run_at").as("run_at"),
                        max_by(col("copies"), col("run_at")).as("copies"))
                .withColumn(
                        "place",
                        row_number()
                                .over(Window.partitionBy("table_name")
                                        .orderBy(
                                                col("run_at").desc(),
                                                col("copies").desc(),
                                                col("key"))))
                .where(col("place").leq(SAMPLES_SHOWN))
                .orderBy("place")
                .collectAsList()
                .stream()
                .collect(groupingBy(
                        row -> row.getString(0),
                        mapping(
                                row -> row.getString(1) + ": " + row.getString(2) + " × " + row.getLong(4),
                                Collectors.toList())));
    }
}
