package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.Stopwatch.REPETITIONS;
import static io.factwatch.benchmark.speed.Stopwatch.print;
import static io.factwatch.benchmark.speed.Stopwatch.requireSame;

import io.factwatch.common.Words;
import io.factwatch.job.Factwatch;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Scans and runs on 60 million rows and more. */
final class LargeTables {
    static final int DAYS = Integer.getInteger("days", 120);

    private final SparkSession spark;
    private final Path folder;
    private OrderLines base;

    /** The times of one key on one table. */
    private final class Series {
        final OrderLines table;
        final List<String> key;
        final PlainSql sql;
        final Stopwatch run = new Stopwatch();
        final Stopwatch scan = new Stopwatch();
        final Stopwatch firstRun = new Stopwatch();
        final Stopwatch groupBy = new Stopwatch();
        final Stopwatch restOfDay = new Stopwatch();
        final Stopwatch restOfHistory = new Stopwatch();
        final Stopwatch floor = new Stopwatch();

        Series(OrderLines table, List<String> key) {
            this.table = table;
            this.key = key;
            this.sql = new PlainSql(spark, table, key);
            monitor("runs").run();
        }

        Factwatch monitor(String store) {
            return table.monitor(store + "-" + key.getFirst(), key, "");
        }

        /** One night, after the table has been loaded. */
        void repeat(int night, boolean withFirstRun) {
            PlainSql.Answer ours =
                    PlainSql.Answer.of(run.time(() -> monitor("runs").run()), "t");
            long duplicates = Stopwatch.isPeerNight(night) ? groupBy.time(sql::duplicatedKeys) : 0;
            requireSame(ours, restOfDay.time(() -> sql.rest(duplicates, false)));
            requireSame(
                    PlainSql.Answer.duplicates(scan.time(() -> monitor("runs").scan()), "t"), duplicates);
            floor.time(sql::floor);
            if (withFirstRun) {
                requireSame(
                        PlainSql.Answer.of(
                                firstRun.time(() ->
                                        monitor("first-" + table.lastDay()).run()),
                                "t"),
                        restOfHistory.time(() -> sql.rest(duplicates, true)));
            }
        }

        void report(String name) {
            print("`scan`, " + name, scan, "GROUP BY", groupBy.median(), "floor " + floor);
            print("`run` after a load, " + name, run, "plain SQL", groupBy.median() + restOfDay.median(), "");
        }
    }

    LargeTables(SparkSession spark, Path folder) {
        this.spark = spark;
        this.folder = folder;
    }

    /** Gives the JIT every side's code before anything is timed. */
    void warmUp() {
        OrderLines table = new OrderLines(
                spark, folder.resolve("warm-up"), OrderLines.Shape.PARTITIONED, OrderLines.ROWS_PER_DAY / 10, 10, true);
        for (Series series : List.of(new Series(table, OrderLines.ASCENDING), new Series(table, OrderLines.RANDOM))) {
            table.loadDay();
            series.repeat(REPETITIONS - 1, false);
        }
    }

    private OrderLines create(String name, OrderLines.Shape shape, int days, boolean filled) {
        return new OrderLines(spark, folder.resolve(name), shape, OrderLines.ROWS_PER_DAY, days - REPETITIONS, filled);
    }

    void base() {
        Series ascending = new Series(table(), OrderLines.ASCENDING);
        Series random = new Series(base, OrderLines.RANDOM);

        String without = "checks.distribution = off";
        Stopwatch runWithout = new Stopwatch();
        Stopwatch firstRunWithout = new Stopwatch();
        base.monitor("without", OrderLines.ASCENDING, without).run();
        for (int night = 0; night < REPETITIONS; night++) {
            base.loadDay();
            ascending.repeat(night, true);
            runWithout.time(
                    () -> base.monitor("without", OrderLines.ASCENDING, without).run());
            firstRunWithout.time(() -> base.monitor("first-without-" + base.lastDay(), OrderLines.ASCENDING, without)
                    .run());
            random.repeat(night, false);
        }
        print(
                "`run` after a load",
                ascending.run,
                "itself without `distribution`",
                runWithout.median(),
                slower(ascending.run, runWithout));
        print(
                "first `run`",
                ascending.firstRun,
                "itself without `distribution`",
                firstRunWithout.median(),
                slower(ascending.firstRun, firstRunWithout));

        ascending.report("key of two integers");
        random.report("32-character random key");
        print(
                "first `run`, all history",
                ascending.firstRun,
                "plain SQL",
                ascending.groupBy.median() + ascending.restOfHistory.median(),
                "");
    }

    /** The table that several parts share. Each may load more days. */
    private OrderLines table() {
        if (base == null) {
            base = create("base", OrderLines.Shape.PARTITIONED, DAYS, true);
        }
        return base;
    }

    void duplicates() {
        OrderLines table = table();
        dirty(table, "wrong grain, 75% surplus", List.of("order_id"));
        dirty(table, "one key on half the rows", List.of("customer_id"));
        table.addDuplicates();
        dirty(table, "60 duplicates, samples included", OrderLines.ASCENDING);
    }

    private void dirty(OrderLines table, String name, List<String> key) {
        Stopwatch stored = new Stopwatch();
        Stopwatch diagnosed = new Stopwatch();
        Stopwatch groupBy = new Stopwatch();
        long duplicates = groupBy.timePeer(new PlainSql(spark, table, key)::duplicatedKeys);
        for (int repetition = 0; repetition < REPETITIONS; repetition++) {
            requireSame(
                    PlainSql.Answer.duplicates(
                            stored.time(() -> table.monitor("dirty", key, "diagnose = off")
                                    .scan()),
                            "t"),
                    duplicates);
            requireSame(
                    PlainSql.Answer.duplicates(
                            diagnosed.time(() -> table.monitor("dirty", key, "").scan()), "t"),
                    duplicates);
        }
        print("`scan`, " + name, diagnosed, "GROUP BY", groupBy.median(), "without the diagnosis " + stored);
    }

    void variants() {
        for (OrderLines.Shape shape : List.of(OrderLines.Shape.SHUFFLED, OrderLines.Shape.CLUSTERED)) {
            Series series = new Series(create(shape.name(), shape, DAYS, false), OrderLines.ASCENDING);
            for (int night = 0; night < REPETITIONS; night++) {
                series.table.loadDay();
                series.repeat(night, false);
            }
            series.report(Words.lowerCase(shape) + " variant");
        }
    }

    static String slower(Stopwatch ours, Stopwatch other) {
        return String.format(Locale.ROOT, "%.2f times as long", ours.median() / other.median());
    }

    /** Shuffled keys all go through Spark's shuffle, and ascending ones do not. */
    void tenfoldScan(OrderLines.Shape shape) {
        List<Stopwatch> scans = Stream.of(DAYS, 10 * DAYS)
                .map(days -> {
                    OrderLines table = new OrderLines(
                            spark,
                            folder.resolve(Words.lowerCase(shape) + days),
                            shape,
                            OrderLines.ROWS_PER_DAY,
                            days,
                            false);
                    Stopwatch scan = new Stopwatch();
                    for (int repetition = 0; repetition < REPETITIONS; repetition++) {
                        requireSame(
                                PlainSql.Answer.duplicates(
                                        scan.time(() -> table.monitor("scans", OrderLines.ASCENDING, "")
                                                .scan()),
                                        "t"),
                                0L);
                    }
                    return scan;
                })
                .toList();
        print(
                "`scan` of 600 million keys" + (shape == OrderLines.Shape.SHUFFLED ? " in no order" : ""),
                scans.getLast(),
                "itself on 60 million",
                scans.getFirst().median(),
                slower(scans.getLast(), scans.getFirst()));
    }
}
