package io.factwatch.report;

import static java.util.stream.Collectors.toMap;
import static org.apache.spark.sql.functions.col;

import io.factwatch.common.Json;
import io.factwatch.common.Sql;
import io.factwatch.common.Templates;
import io.factwatch.store.StoreViews;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Turns the last year of the metrics table into each table's figures, on the executors. */
final class StoredFigures {
    private StoredFigures() {}

    /** Tables without results are left out. */
    static Map<String, Figures> read(SparkSession spark, String metrics, LastRuns runs) {
        String wholeDay = LastRuns.completeDay("run_at");
        BinaryOperator<String> shown = (dated, newest) -> Sql.bracketed(Templates.fill(
                StoredFigures.class,
                "shown.sql",
                Map.of(
                        "metrics",
                        metrics,
                        "runs",
                        runs.sql(),
                        "dated",
                        dated,
                        "newest",
                        newest,
                        "oldest",
                        String.valueOf(runs.oldest(newest)),
                        "year",
                        String.valueOf(TableCharts.CALENDAR_DAYS),
                        "heat",
                        String.valueOf(TableCharts.HEAT_DAYS))));
        String days = shown.apply("unix_date(day)", LastRuns.NEWEST_DAY);
        String whole = shown.apply("CASE WHEN day IS NULL THEN " + wholeDay + " END", LastRuns.NEWEST_RUN_DAY);
        String points = Templates.fill(
                StoredFigures.class,
                "points.sql",
                Map.of(
                        "current_days",
                        StoreViews.latest(days, List.of("dated", "drawn")),
                        "whole",
                        whole,
                        "metrics",
                        metrics,
                        "runs",
                        runs.sql(),
                        "whole_day",
                        wholeDay,
                        "year",
                        String.valueOf(TableCharts.CALENDAR_DAYS)));
        return spark
                .sql(points)
                .repartition(col("table_name"))
                .sortWithinPartitions("table_name")
                .mapPartitions(new Charter(), Encoders.STRING())
                .collectAsList()
                .stream()
                .map(json -> Json.read(json, Charted.class))
                .collect(toMap(Charted::table, Charted::figures));
    }

    record Charted(String table, Figures figures) {}

    /** Holds the points of one table at a time. */
    private record Charter() implements MapPartitionsFunction<Row, String> {
        @Override
        public Iterator<String> call(Iterator<Row> rows) {
            List<String> charted = new ArrayList<>();
            Row row = rows.hasNext() ? rows.next() : null;
            while (row != null) {
                String table = row.getString(0);
                TableCharts charts = new TableCharts();
                for (; row != null && row.getString(0).equals(table); row = rows.hasNext() ? rows.next() : null) {
                    charts.add(point(row));
                }
                charted.add(Json.write(new Charted(table, charts.figures())));
            }
            return charted.iterator();
        }
    }

    private static Point point(Row row) {
        return new Point(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getInt(5),
                row.getBoolean(12),
                Health.of(row.getString(6), row.getString(7)),
                row.getAs(8),
                row.getAs(9),
                row.getAs(10),
                row.getAs(11));
    }
}
