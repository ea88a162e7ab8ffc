package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.Stopwatch.requireSame;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Scans of keys in no order, beside GROUP BY on Comet and on DuckDB, which are given the table's Parquet files. */
record NativeEngines(SparkSession spark, Path folder) {
    private static final Path COMET =
            SecondJvm.HOME.resolve("src/benchmark/java/io/factwatch/benchmark/speed/CometServer.java");

    void compare(Path jdk17) {
        try (SecondJvm comet = new SecondJvm(
                jdk17,
                "comet",
                List.of(),
                COMET.toString(),
                folder.resolve("comet").toString(),
                spark.conf().get("spark.sql.shuffle.partitions"))) {
            // The warm-up has duplicates, so that the sides agree on more than zero.
            OrderLines warmUp = create("native_warm_up", Math.max(2, LargeTables.DAYS / 20));
            warmUp.addDuplicates();
            OrderLines.NAMED_KEYS.forEach(key -> compare(comet, warmUp, key, false));
            OrderLines table = create("native", LargeTables.DAYS);
            OrderLines.NAMED_KEYS.forEach(key -> compare(comet, table, key, true));
        }
    }

    private OrderLines create(String name, int days) {
        return OrderLines.named(spark, folder.resolve(name), OrderLines.Shape.SHUFFLED, NamedTables.VALUES, days);
    }

    private void compare(SecondJvm comet, OrderLines table, List<String> key, boolean printed) {
        String files = table.folder() + "/*.parquet";
        String query = PlainSql.groupBy("lines", key);
        Stopwatch scan = Stopwatch.cold();
        Stopwatch onComet = new Stopwatch();
        Stopwatch onDuckDb = new Stopwatch();
        for (int repetition = 0; repetition < Stopwatch.REPETITIONS; repetition++) {
            long ours = PlainSql.Answer.duplicates(
                    scan.time(() ->
                            table.monitor("scans-" + key.getFirst(), key, "").scan()),
                    "t");
            requireSame(ours, onComet.time(() -> Long.parseLong(comet.ask(files, query))));
            requireSame(ours, duckDb(files, query, onDuckDb));
        }
        if (printed) {
            String work = "`scan` by name, rows in no order, " + table.describe(key);
            Stopwatch.print(work, scan, "GROUP BY on Comet", onComet.median(), "");
            Stopwatch.print(work, scan, "GROUP BY on DuckDB", onDuckDb.median(), "");
        }
    }

    /** DuckDB may take 80% of the machine's memory, and has no folder to spill to. Only the query is timed. */
    private static long duckDb(String files, String query, Stopwatch stopwatch) {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "SET autoinstall_known_extensions = false; SET temp_directory = ''; SET preserve_insertion_order = false;"
                            + " SET threads = " + Runtime.getRuntime().availableProcessors() + ";"
                            + " CREATE VIEW lines AS FROM read_parquet('" + files.replace("'", "''") + "')");
            return stopwatch.time(() -> count(statement, query));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static long count(Statement statement, String query) {
        try (ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getLong(1);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
