package io.factwatch.benchmark.speed;

import io.factwatch.job.AuditOptions;
import io.factwatch.job.Factwatch;
import java.time.LocalDate;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Audits of the next day's order lines, beside plain SQL on the table and the batch together. */
record Audits(SparkSession spark, OrderLines table) {
    void compare() {
        Dataset<Row> day = stage("day", table.nextDay());
        // With 3% of the last three days again.
        Dataset<Row> changes = stage(
                "changes",
                table.rows()
                        .where("order_date > date_sub(DATE'" + table.lastDay() + "', 3) AND pmod(hash(uid), 100) < 3")
                        .union(day));
        for (List<String> key : OrderLines.NAMED_KEYS) {
            compare("append", key, day, AuditOptions.append());
            compare("merge", key, changes, AuditOptions.merge());
        }
    }

    private Dataset<Row> stage(String name, Dataset<Row> rows) {
        rows.write().parquet(table.beside(name).toString());
        return spark.read().parquet(table.beside(name).toString());
    }

    private void compare(String name, List<String> key, Dataset<Row> batch, AuditOptions options) {
        Factwatch monitor = table.monitor("audits-" + key.getFirst(), key, "");
        monitor.run();
        LocalDate day = table.lastDay().plusDays(1);
        Factwatch nextMorning = monitor.withClock(OrderLines.morningAfter(day));
        batch.createOrReplaceTempView("batch");
        String kept = options.mode() == AuditOptions.Mode.MERGE
                ? " LEFT ANTI JOIN batch USING (" + String.join(", ", key) + ")"
                : "";
        String columns = String.join(", ", batch.columns());
        PlainSql sql = new PlainSql(
                spark,
                table,
                key,
                "(SELECT " + columns + " FROM " + table.sql() + kept + " UNION ALL SELECT " + columns + " FROM batch)",
                () -> day);
        Stopwatch audit = Stopwatch.cold();
        Stopwatch peer = Stopwatch.cold();
        PlainSql.Answer theirs = peer.timePeer(() -> sql.rest(sql.duplicatedKeys(), false));
        for (int repetition = 0; repetition < Stopwatch.REPETITIONS; repetition++) {
            Stopwatch.requireSame(
                    PlainSql.Answer.of(
                            audit.time(() -> nextMorning.audit("t", batch, options))
                                    .summary(),
                            "t"),
                    theirs);
        }
        Stopwatch.print("`audit` by name, " + name + ", " + table.describe(key), audit, "plain SQL", peer.median(), "");
    }
}
