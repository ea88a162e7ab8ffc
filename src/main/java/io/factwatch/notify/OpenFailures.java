package io.factwatch.notify;

import static java.util.stream.Collectors.toMap;

import io.factwatch.check.Status;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Times;
import io.factwatch.config.Severity;
import io.factwatch.config.StoreConfig;
import io.factwatch.store.Result;
import io.factwatch.store.Store;
import io.factwatch.store.StoreViews;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads what alerts now from the store's results, by the queries that its views and the alerts use. */
final class OpenFailures {
    private final SparkSession spark;
    private final List<WatchedTable> tables;
    private final Instant now;
    private final String metrics;
    private final String lastRuns;

    OpenFailures(SparkSession spark, StoreConfig store, List<WatchedTable> tables, Instant now) {
        this.spark = spark;
        this.tables = tables;
        this.now = now;
        metrics = Store.resultsOf(store, tables.stream().map(WatchedTable::key).toList());
        lastRuns = StoreViews.lastRuns(metrics, StoreViews.clock(now));
    }

    List<Failure> results() {
        return spark
                .sql(StoreViews.openSince(metrics, lastRuns, StoreViews.clock(now)))
                .selectExpr(
                        "table_name",
                        "check_name",
                        "check_type",
                        "column_name",
                        "segment",
                        "unix_date(day) AS day",
                        "upper(status) AS status",
                        "upper(severity) AS severity",
                        "observed",
                        "expected",
                        "lower_bound",
                        "upper_bound",
                        "message",
                        "details",
                        "owner",
                        "runbook",
                        "unix_micros(coalesce(opened_at, run_at)) AS opened_at")
                .collectAsList()
                .stream()
                .map(OpenFailures::failure)
                .toList();
    }

    private static Failure failure(Row row) {
        Instant openedAt = Times.instant(row.<Long>getAs("opened_at"));
        Integer day = row.getAs("day");
        int details = row.fieldIndex("details");
        return Failure.of(
                new Result(
                        "",
                        openedAt,
                        "",
                        row.getAs("table_name"),
                        null,
                        row.getAs("check_name"),
                        row.getAs("check_type"),
                        row.getAs("column_name"),
                        row.getAs("segment"),
                        day == null ? null : LocalDate.ofEpochDay(day),
                        Status.valueOf(row.getAs("status")),
                        Severity.valueOf(row.getAs("severity")),
                        row.getAs("observed"),
                        row.getAs("expected"),
                        row.getAs("lower_bound"),
                        row.getAs("upper_bound"),
                        null,
                        row.getAs("message"),
                        row.getAs("owner"),
                        row.getAs("runbook"),
                        row.isNullAt(details) ? Map.of() : row.<String, String>getJavaMap(details)),
                openedAt);
    }

    List<Failure> overdue() {
        Map<String, Row> last = spark
                .sql(lastRuns)
                .selectExpr("table_name", "unix_micros(run_at) AS run", "unix_micros(scan_at) AS scan")
                .collectAsList()
                .stream()
                .collect(toMap(row -> row.getString(0), row -> row));
        List<Failure> overdue = new ArrayList<>();
        for (WatchedTable table : tables) {
            for (String job : table.schedule().keySet()) {
                Instant came = Optional.ofNullable(last.get(table.key()))
                        .map(row -> row.<Long>getAs(job))
                        .map(Times::instant)
                        .orElse(null);
                table.overdue(job, came, now)
                        .ifPresent(message -> overdue.add(Failure.overdue(table, job, message, now)));
            }
        }
        return overdue;
    }
}
