package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.Stopwatch.REPETITIONS;
import static io.factwatch.benchmark.speed.Stopwatch.print;
import static io.factwatch.benchmark.speed.Stopwatch.requireSame;
import static java.util.stream.Collectors.joining;

import io.factwatch.common.Parallel;
import io.factwatch.job.RunSummary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Where fixed costs are everything: many small tables, and a whole process. */
record SmallTables(SparkSession spark, Path folder) {
    private static final int TABLES = 50;

    private OrderLines create(String name) {
        return new OrderLines(spark, folder.resolve(name), OrderLines.Shape.SHUFFLED, 1_000, 35, true);
    }

    void fifty() {
        List<Integer> numbers = IntStream.range(0, TABLES).boxed().toList();
        List<OrderLines> tables = Parallel.map(numbers, 2, number -> create("small" + number));
        String config = numbers.stream()
                .map(number -> "tables.t" + number + " { " + tables.get(number).config(OrderLines.ASCENDING, "") + " }")
                .collect(joining("\n"));
        tables.getFirst().monitor("fifty", config).run();
        Stopwatch run = Stopwatch.cold();
        Stopwatch queries = Stopwatch.cold();
        for (int night = 0; night < REPETITIONS; night++) {
            Parallel.map(tables, 2, table -> {
                table.loadDay();
                return table;
            });
            RunSummary ours =
                    run.time(() -> tables.getFirst().monitor("fifty", config).run());
            List<PlainSql.Answer> theirs = queries.time(() -> tables.stream()
                    .map(table -> new PlainSql(spark, table, OrderLines.ASCENDING))
                    .map(sql -> sql.rest(sql.duplicatedKeys(), false))
                    .toList());
            requireSame(
                    numbers.stream()
                            .map(number -> PlainSql.Answer.of(ours, "t" + number))
                            .toList(),
                    theirs);
        }
        print("`run` on 50 small tables", run, "one query per check", queries.median(), "");
    }

    void wholeProcess() throws IOException {
        OrderLines table = create("one");
        OrderLines other = create("other");
        Path config = Files.writeString(
                folder.resolve("one.conf"),
                "factwatch { store = ./one-store, tables.t { " + table.config(OrderLines.ASCENDING, "") + " } }");
        Supplier<Integer> nightly = () -> launch(
                "run", "--config", config.toString(), "--day", table.lastDay().toString());
        // The first run fills the store, and waits for the launcher's AOT cache.
        nightly.get();
        String insert = "INSERT INTO " + other.sql() + " VALUES (1, 1, '', NULL, 1, '', 1, 1)";
        Stopwatch run = new Stopwatch();
        Stopwatch append = new Stopwatch();
        Stopwatch count = new Stopwatch();
        for (int night = 0; night < REPETITIONS; night++) {
            table.loadDay();
            run.time(nightly);
            append.time(() -> launch("sql", insert));
            count.time(() -> launch("sql", insert + "; SELECT count(*) FROM " + other.sql()));
        }
        print(
                "`run` on one small table, whole process",
                run,
                "a JVM that appends a row",
                append.median(),
                LargeTables.slower(run, append) + "; appending and then counting the rows " + count);
    }

    /** Both sides go through the launcher, with the JVM settings that it gives a run. */
    private static int launch(String... arguments) {
        List<String> command = Stream.concat(
                        Stream.of(System.getProperty("factwatch.home") + "/factwatch"), Arrays.stream(arguments))
                .toList();
        try {
            ProcessBuilder process = new ProcessBuilder(command);
            process.environment().put("FACTWATCH_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
            // Training in the background would run into the timings.
            process.environment().put("FACTWATCH_TRAINING", "now");
            int code = process.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start()
                    .onExit()
                    .join()
                    .exitValue();
            requireSame(code, 0);
            return code;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
