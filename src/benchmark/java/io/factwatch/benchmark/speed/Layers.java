package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.Stopwatch.print;
import static io.factwatch.benchmark.speed.Stopwatch.requireSame;
import static java.util.stream.Collectors.joining;

import io.factwatch.job.RunOptions;
import io.factwatch.job.RunSummary;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A gold table beside its silver one. Each night both get a load, and then gold loses some of its rows. */
final class Layers {
    private static final String SAME = "same { type = reconcile, source = silver, sums = [amount] }";
    private static final String ALONE = Stream.of(
                            "grain",
                            "grain-nulls",
                            "duplicate-rate",
                            "volume",
                            "undated-rows",
                            "null-share",
                            "distribution",
                            "restatement",
                            "freshness",
                            "schema")
                    .map(check -> check + " = off\n")
                    .collect(joining())
            + SAME;

    private record Answer(long missing, long extra, double amount) {
        static Answer of(RunSummary run) {
            Map<String, String> details = run.results().stream()
                    .filter(result -> result.checkName().equals("same"))
                    .findFirst()
                    .orElseThrow()
                    .details();
            return new Answer(
                    Long.parseLong(details.get("missing_keys")),
                    Long.parseLong(details.get("extra_keys")),
                    Double.parseDouble(details.get("sum_difference.amount")));
        }
    }

    private final SparkSession spark;
    private final OrderLines silver;
    private final OrderLines gold;

    Layers(SparkSession spark, OrderLines silver) {
        this.spark = spark;
        this.silver = silver;
        gold = silver.twin("gold");
    }

    void compare() {
        Stopwatch first = Stopwatch.cold();
        Stopwatch sound = Stopwatch.cold();
        Stopwatch withDefaults = Stopwatch.cold();
        Stopwatch lossy = Stopwatch.cold();
        Stopwatch join = Stopwatch.cold();
        Answer known = new Answer(0, 0, 0);
        requireSame(run("defaults", SAME), known);
        requireSame(first.time(() -> run("sound", ALONE)), known);
        run("lossy", ALONE);
        for (int night = 0; night < Stopwatch.REPETITIONS; night++) {
            silver.loadDay();
            gold.loadDay();
            requireSame(sound.time(() -> run("sound", ALONE)), known);
            requireSame(withDefaults.time(() -> run("defaults", SAME)), known);
            String some =
                    " FROM " + gold.sql() + " WHERE order_date = DATE'" + gold.lastDay() + "' AND order_id % 50 = 7";
            Row lost = spark.sql("SELECT count(*), double(sum(amount))" + some).first();
            spark.sql("DELETE" + some);
            known = new Answer(known.missing() + lost.getLong(0), 0, known.amount() - lost.getDouble(1));
            if (Stopwatch.isPeerNight(night)) {
                requireSame(known, join.time(this::fullJoin));
            }
            requireSame(lossy.time(() -> run("lossy", ALONE)), known);
            // The other stores catch up, so that their next night is about the load alone.
            requireSame(run("sound", ALONE), known);
            requireSame(run("defaults", SAME), known);
        }
        String peer = "FULL JOIN and sums by day";
        print("`reconcile` after a load", sound, peer, join.median(), "first run " + first);
        print("`reconcile` after a load that lost 2% of its rows", lossy, peer, join.median(), "");
        print("`run` with `reconcile` and all default checks", withDefaults, peer, join.median(), "");
    }

    private Answer run(String store, String checks) {
        return Answer.of(gold.monitor(
                        store,
                        "tables.silver { " + silver.config(OrderLines.TEXT_AND_NUMBER, "") + " }\ntables.gold { "
                                + gold.config(OrderLines.TEXT_AND_NUMBER, "checks {\n" + checks + " }") + " }")
                .run(RunOptions.all().withTables("gold")));
    }

    private Answer fullJoin() {
        List<Row> days = spark.sql("""
        SELECT order_date, count_if(g.present IS NULL), count_if(s.present IS NULL), nvl(sum(g.amount), 0) - nvl(sum(s.amount), 0)
        FROM (SELECT *, true AS present FROM %s) AS g
        FULL JOIN (SELECT *, true AS present FROM %s) AS s USING (order_date, country, order_id)
        GROUP BY order_date""".formatted(gold.sql(), silver.sql())).collectAsList();
        return new Answer(
                days.stream().mapToLong(day -> day.getLong(1)).sum(),
                days.stream().mapToLong(day -> day.getLong(2)).sum(),
                days.stream()
                        .map(day -> day.getDecimal(3))
                        .reduce(BigDecimal.ZERO, BigDecimal::add)
                        .doubleValue());
    }
}
