package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.Stopwatch.REPETITIONS;
import static io.factwatch.benchmark.speed.Stopwatch.print;
import static io.factwatch.benchmark.speed.Stopwatch.requireSame;
import static java.util.stream.Collectors.joining;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.common.Words;
import io.factwatch.config.ConfigFile;
import io.factwatch.generate.Alert;
import io.factwatch.job.Factwatch;
import io.factwatch.job.RunOptions;
import io.factwatch.report.Report;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** An old store, a wide table and a table of many files, for which there is no peer. */
record Extremes(SparkSession spark, Path folder) {
    private static final int TABLES = 200;
    private static final int FILES = Integer.getInteger("files", 100_000);

    private record Aged(Stopwatch run, Stopwatch alert, Stopwatch report, long bytes) {}

    void oldStore() {
        Aged month = aged(30);
        Aged years = aged(3 * 365);
        print(
                "`run` on one of 200 tables, after three years",
                years.run,
                "after a month",
                month.run.median(),
                LargeTables.slower(years.run, month.run));
        print(
                "an alert query, after three years",
                years.alert,
                "after a month",
                month.alert.median(),
                LargeTables.slower(years.alert, month.alert));
        print(
                "`report` on 200 tables, after three years",
                years.report,
                "after a month",
                month.report.median(),
                Words.number(years.bytes / 1024.0 / TABLES / 3) + " KB of metrics for a table and year");
    }

    /** One table really runs. The other nights and tables are its results again, with other days and figures. */
    private Aged aged(int nights) {
        OrderLines table =
                new OrderLines(spark, folder.resolve("aged" + nights), OrderLines.Shape.SHUFFLED, 1_000, nights, true);
        String tables = IntStream.range(0, TABLES)
                .mapToObj(number -> "tables.t" + number + " { " + table.config(OrderLines.ASCENDING, "") + " }")
                .collect(joining("\n"));
        ResolvedConfig config = ResolvedConfig.read(
                ConfigFile.of("factwatch { store = \"" + table.beside("store") + "\"\n" + tables + " }", folder));
        Supplier<Integer> nightly = () -> table.monitor("store", tables)
                .run(RunOptions.all().withTables("t0"))
                .exitCode();
        nightly.get();
        String metrics = config.store().metrics().sql();
        spark.sql("INSERT INTO " + metrics
                + " SELECT /*+ REPARTITION(table_name) */ uuid AS run_id, run_at - make_interval(0, 0, 0, night) AS run_at, job, 't' || t.id AS table_name, night AS table_version,"
                + " check_name, check_type, column_name, segment, day - night, status, severity, observed * (0.9 + rand(1) / 5), expected * (0.9 + rand(2) / 5), lower_bound * (0.9 + rand(3) / 5),"
                + " upper_bound * (0.9 + rand(4) / 5), int(rand(5) * 9999), concat(message, ' ', DATE'2020-01-01' + night, ' ', int(rand(6) * 9999)), owner, runbook, map_concat(details, map('since', string(night))), opened_at, closes_at,"
                + " definition, concat('00000.000000000000.', lpad(9999 - night, 17, '0'), '.x') FROM " + metrics
                + " CROSS JOIN range(" + TABLES + ") AS t"
                + " CROSS JOIN (SELECT int(id) AS night, md5(string(id)) AS uuid FROM range(1, " + nights
                + ")) WHERE details.history IS NULL");
        Aged aged = new Aged(
                new Stopwatch(),
                new Stopwatch(),
                new Stopwatch(),
                spark.sql("DESCRIBE DETAIL " + metrics).collectAsList().get(0).<Long>getAs("sizeInBytes"));
        for (int night = 0; night < REPETITIONS; night++) {
            table.loadDay();
            requireSame(aged.run.time(nightly), 0);
            aged.alert.time(() -> spark.sql(Alert.all(config).get(0).query()).collectAsList());
            aged.report.time(() -> Report.ofStore(spark, config, Instant.now(), false));
        }
        return aged;
    }

    void wide() {
        String[] more = IntStream.range(0, 998)
                .mapToObj(index -> "nullif(int(id % " + (index + 20) + "), 0) AS c" + index)
                .toArray(String[]::new);
        nights("1,000 columns", "wide", 2_000, more, 0);
    }

    void manyFiles() {
        nights(Words.count(FILES, "file"), "files", FILES / 4, new String[0], 10);
    }

    private void nights(String name, String table, int rowsPerDay, String[] more, int rowsPerFile) {
        int days = 40;
        BiConsumer<Integer, Integer> load = (from, to) -> spark.range(
                        (long) from * rowsPerDay, (long) to * rowsPerDay, 1, 2)
                .selectExpr(Stream.concat(
                                Stream.of("id", "date_add(DATE'2026-01-01', int(id DIV " + rowsPerDay + ")) AS day"),
                                Arrays.stream(more))
                        .toArray(String[]::new))
                .write()
                .format("delta")
                .mode("append")
                .option("maxRecordsPerFile", from == 0 ? rowsPerFile : 0)
                .save(folder.resolve(table).toString());
        Factwatch factwatch = Factwatch.of(
                spark,
                ResolvedConfig.read(ConfigFile.of(
                        "factwatch { store = ./" + table + "-store, tables.t { table = ./" + table
                                + ", day = day, grain = id } }",
                        folder)));
        IntFunction<Integer> nightly = day -> factwatch
                .withClock(
                        Clock.fixed(Instant.parse("2026-01-01T05:00:00Z").plus(Duration.ofDays(day)), ZoneOffset.UTC))
                .run()
                .exitCode();
        load.accept(0, days);
        Stopwatch first = new Stopwatch();
        requireSame(first.time(() -> nightly.apply(days)), 0);
        IO.println("| first `run`, " + name + " | " + first + " | | | |");
        Stopwatch later = new Stopwatch();
        IntStream.range(days, days + REPETITIONS).forEach(day -> {
            load.accept(day, day + 1);
            requireSame(later.time(() -> nightly.apply(day + 1)), 0);
        });
        print("`run` after a load, " + name, later, "its first run", first.median(), "");
    }
}
