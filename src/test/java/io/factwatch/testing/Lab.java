package io.factwatch.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.factwatch.check.Status;
import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.common.Parallel;
import io.factwatch.common.SessionSettings;
import io.factwatch.config.ConfigFile;
import io.factwatch.engine.Engine;
import io.factwatch.job.Factwatch;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.store.StoreViews;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A folder of real Delta tables and a store, on the one Spark session that all tests share. */
public final class Lab {
    /** A Monday. Tests count their days from it. */
    public static final LocalDate DAY_ZERO = LocalDate.of(2026, 1, 5);

    private final Path folder;

    public Lab(Path folder) {
        this.folder = folder;
    }

    private static final class Shared {
        static final SparkSession SPARK = Engine.start(
                        "local[2]",
                        Map.of(
                                "spark.delta.logStore.file.impl",
                                FaultyLogStore.class.getName(),
                                "spark.sql.shuffle.partitions",
                                "2",
                                // As under Unity Catalog, so that tables by name go another way than those by path.
                                SessionSettings.READ_LOG,
                                "false"))
                .spark();
    }

    public static SparkSession spark() {
        return Shared.SPARK;
    }

    public static LocalDate day(int number) {
        return DAY_ZERO.plusDays(number);
    }

    /** Five in the morning after a day, when its nightly run happens. */
    public static Instant night(int number) {
        return day(number + 1).atTime(5, 0).toInstant(ZoneOffset.UTC);
    }

    /** Rows of {@code id} and {@code d}: for each day from {@code first} to {@code last}, as many as the SQL {@code count} of day {@code n} says. */
    public static String rows(int first, int last, String count, String... moreColumns) {
        return "SELECT n * 100000 + i AS id, date_add(DATE'" + DAY_ZERO + "', CAST(n AS INT)) AS d"
                + Arrays.stream(moreColumns).map(column -> ", " + column).collect(joining())
                + " FROM (SELECT id AS n FROM range(" + first + ", " + (last + 1)
                + ", 1, 1)) LATERAL VIEW explode(sequence(0, " + count + ")) AS i WHERE i > 0";
    }

    /** The folder of public data; a test that needs it is skipped without it. */
    public static Path datasets() {
        String folder = System.getenv("FACTWATCH_DATASETS");
        assumeTrue(folder != null, "FACTWATCH_DATASETS is not set, so the public data is not checked");
        return Path.of(folder);
    }

    public Path path(String name) {
        return folder.resolve(name);
    }

    public void append(String table, String query, String... partitionColumns) {
        spark().sql(expand(query))
                .coalesce(1)
                .write()
                .format("delta")
                .mode("append")
                .partitionBy(partitionColumns)
                .save(path(table).toString());
    }

    /** Writes several tables side by side: names and queries in turn. */
    public void appendAll(String... tablesAndQueries) {
        Parallel.map(IntStream.range(0, tablesAndQueries.length / 2).boxed().toList(), 2, index -> {
            append(tablesAndQueries[2 * index], tablesAndQueries[2 * index + 1]);
            return index;
        });
    }

    /** Runs SQL in which {@code @name} stands for a table of this folder. */
    public List<Row> sql(String statement) {
        return spark().sql(expand(statement)).collectAsList();
    }

    /** Runs statements on different tables side by side. */
    public void sqlAll(String... statements) {
        Parallel.map(List.of(statements), 3, this::sql);
    }

    /** Copies a table's folder, which is quicker than writing it again. */
    public void copy(String table, String... copies) throws IOException {
        for (String copy : copies) {
            FileUtils.copyDirectory(path(table).toFile(), path(copy).toFile());
        }
    }

    public String expand(String statement) {
        return statement.replaceAll("@([\\w/]+)", "delta.`" + folder + "/$1`");
    }

    /** Each row as its values joined by spaces. */
    public List<String> lines(String query) {
        return sql(query).stream().map(row -> row.mkString(" ")).toList();
    }

    public String latest() {
        return "(" + StoreViews.latest(expand("@store/metrics")) + ")";
    }

    /** The open failures, as table, check and day. */
    public List<String> open() {
        return lines("SELECT concat_ws(' ', table_name, check_name, day) FROM ("
                + StoreViews.openAmongMany(expand("@store/metrics")) + ")");
    }

    /** A config whose store is in this folder; {@code body} holds its tables. */
    public ResolvedConfig config(String body) {
        String store = body.lines().anyMatch(line -> line.startsWith("store =")) ? "" : "store = ./store";
        return ResolvedConfig.read(ConfigFile.of("factwatch {\n" + store + "\n" + body + "\n}", folder));
    }

    /** A session in which tables of any size are read as large ones are. */
    public static SparkSession asIfLarge() {
        SparkSession session = spark().newSession();
        session.conf().set(SessionSettings.LARGE_TABLE, 0);
        return session;
    }

    public Factwatch at(Instant now, String body) {
        return at(spark(), now, body);
    }

    public Factwatch at(SparkSession session, Instant now, String body) {
        return Factwatch.of(session, config(body)).withClock(Clock.fixed(now, ZoneOffset.UTC));
    }

    public RunSummary run(int night, String body) {
        return at(night(night), body).run();
    }

    public static List<Result> results(RunSummary summary, String table, String check) {
        return summary.results().stream()
                .filter(result ->
                        result.tableName().equals(table) && result.checkName().equals(check))
                .toList();
    }

    public static Result result(RunSummary summary, String table, String check) {
        List<Result> results = results(summary, table, check);
        assertThat(results).as(table + " " + check).hasSize(1);
        return results.get(0);
    }

    /** What alerts or erred in a run, as check, column, segment and day. */
    public static List<String> trouble(RunSummary summary) {
        assertThat(summary.problems()).isEmpty();
        return summary.results().stream()
                .filter(result -> result.alerts() || result.status() == Status.ERROR)
                .map(result -> Stream.of(
                                result.checkName(),
                                result.columnName(),
                                result.segment(),
                                result.day(),
                                result.status() == Status.ERROR ? "ERROR " + result.message() : null)
                        .filter(Objects::nonNull)
                        .map(Object::toString)
                        .collect(joining(" ")))
                .toList();
    }
}
