package io.factwatch.benchmark.speed;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.common.Location;
import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.config.ConfigFile;
import io.factwatch.job.Factwatch;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A table of order lines and its loads. One with a key of two integers goes by path; any other by name, with deletion vectors. */
final class OrderLines {
    static final List<String> ASCENDING = List.of("order_id", "line_number");
    static final List<String> TEXT_AND_NUMBER = List.of("country", "order_id");
    static final List<String> RANDOM = List.of("uid");
    static final int ROWS_PER_DAY = Integer.getInteger("rows-per-day", 500_000);
    /** The keys of a table by name. */
    static final List<List<String>> NAMED_KEYS = List.of(TEXT_AND_NUMBER, RANDOM);

    /** How the rows lie in files. */
    enum Shape {
        PARTITIONED,
        /** A file for each day, without partitions. */
        UNPARTITIONED,
        /** Rows of all days in random order, in 8 large files. */
        SHUFFLED,
        /** Liquid clustering, files of 50,000 rows, and 16 more columns. */
        CLUSTERED
    }

    private final SparkSession spark;
    private final Path folder;
    private final Shape shape;
    private final Location location;
    private LineValues values;
    private int days;

    private OrderLines(SparkSession spark, Path folder, Shape shape, LineValues values, int days) {
        this.spark = spark;
        this.folder = folder;
        this.shape = shape;
        this.values = values;
        this.days = days;
        location = new Location(
                values.keys() == LineValues.Keys.TWO_INTEGERS ? folder.toString() : "default." + folder.getFileName());
    }

    /** By path. Where {@code filled} is false, the history's columns outside the ascending key are constant, which is quick to write. */
    OrderLines(SparkSession spark, Path folder, Shape shape, int rowsPerDay, int days, boolean filled) {
        this(spark, folder, shape, new LineValues(LineValues.Keys.TWO_INTEGERS, rowsPerDay), days);
        if (shape == Shape.CLUSTERED) {
            spark.sql("CREATE TABLE " + sql() + " ("
                    + lines(spark.range(0), true).schema().toDDL() + ") USING delta CLUSTER BY (order_date)");
        }
        write(history(), filled);
    }

    static OrderLines named(SparkSession spark, Path folder, Shape shape, LineValues values, int days) {
        OrderLines table = new OrderLines(spark, folder, shape, values, days);
        table.replace();
        return table;
    }

    /** Gives a name to the partitioned table that another process has written. */
    static OrderLines register(SparkSession spark, Path folder, LineValues values, int days) {
        OrderLines table = new OrderLines(spark, folder, Shape.PARTITIONED, values, days);
        spark.sql("CREATE TABLE " + table.sql() + " USING delta LOCATION " + Sql.literal(folder.toString()));
        return table;
    }

    /** Writes the same rows to another named table. */
    OrderLines twin(String name) {
        return named(spark, folder.resolveSibling(name), shape, values, days);
    }

    private Dataset<?> history() {
        long rows = firstOf(days);
        System.err.println("Writing " + Words.count(rows, "row") + " to " + folder.getFileName());
        // Multiplying by a prime that does not divide the count visits every row once, far from its neighbours.
        return shape == Shape.SHUFFLED
                ? spark.range(0, rows, 1, 8).selectExpr("id * 179424673 % " + rows + " AS id")
                : spark.range(0, rows, 1, days);
    }

    private long firstOf(int day) {
        return (long) day * values.rowsPerDay();
    }

    private Dataset<Row> lines(Dataset<?> ids, boolean filled) {
        return values.of(ids, filled, shape == Shape.CLUSTERED ? 16 : 0);
    }

    private void write(Dataset<?> ids, boolean filled) {
        lines(ids, filled)
                .write()
                .format("delta")
                .mode("append")
                .option("maxRecordsPerFile", shape == Shape.CLUSTERED ? 50_000 : 0)
                .partitionBy(shape == Shape.PARTITIONED ? new String[] {"order_date"} : new String[0])
                .save(folder.toString());
    }

    private void replace() {
        lines(history(), true).createOrReplaceTempView("loaded");
        spark.sql("CREATE OR REPLACE TABLE " + sql() + " USING delta"
                + (shape == Shape.PARTITIONED ? " PARTITIONED BY (order_date)" : "")
                + " LOCATION " + Sql.literal(folder.toString())
                + " TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT * FROM loaded");
    }

    Dataset<Row> nextDay() {
        return lines(spark.range(firstOf(days), firstOf(days + 1), 1, 1), true);
    }

    static Clock morningAfter(LocalDate day) {
        return Clock.fixed(day.plusDays(1).atTime(5, 0).toInstant(ZoneOffset.UTC), ZoneOffset.UTC);
    }

    void loadDay() {
        write(spark.range(firstOf(days), firstOf(++days), 1, 1), true);
    }

    /** Adds a day, and updates 3% of the last three. */
    void mergeRecent() {
        merge(days - 3, "pmod(hash(id, " + days + "), 100) < 3");
    }

    /** Adds a day, and updates 10 rows of every older one. */
    void mergeScattered() {
        int rows = values.rowsPerDay();
        merge(0, "pmod(id + hash(id DIV " + rows + ", " + days + "), " + rows / 10 + ") = 0");
    }

    private void merge(int fromDay, String chosen) {
        String condition = "id >= " + firstOf(fromDay) + " AND id < " + firstOf(days) + " AND " + chosen;
        values = values.updated(condition);
        lines(spark.range(firstOf(fromDay), firstOf(days)).where(chosen), true)
                .union(nextDay())
                .createOrReplaceTempView("loaded");
        // The condition on the target changes nothing that is written, and saves a shuffle of the whole table.
        spark.sql("MERGE INTO " + sql() + " AS t USING loaded AS s ON t.order_id = s.order_id AND "
                + condition.replaceAll("\\bid\\b", "t.order_id")
                + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
        days++;
    }

    /** Writes the same rows again, and one more day. The change data feed is off afterwards. */
    void rebuild() {
        days++;
        replace();
    }

    void startFeed() {
        spark.sql("ALTER TABLE " + sql() + " SET TBLPROPERTIES (delta.enableChangeDataFeed = true)");
    }

    /** Repeats one row of every second day. */
    void addDuplicates() {
        write(spark.range(17, firstOf(days), firstOf(2), 1), true);
    }

    /** Takes note of days that another process has loaded. */
    void skip(int loaded) {
        days += loaded;
    }

    int days() {
        return days;
    }

    Dataset<Row> rows() {
        return spark.table(sql());
    }

    /** One of {@link #NAMED_KEYS} in words. */
    String describe(List<String> key) {
        if (!key.equals(RANDOM)) {
            return "key of text and number";
        }
        return values.keys() == LineValues.Keys.LEAN ? "random BIGINT key" : "32-character random key";
    }

    Path folder() {
        return folder;
    }

    String sql() {
        return location.sql();
    }

    LocalDate lastDay() {
        return LineValues.FIRST_DAY.plusDays(days - 1L);
    }

    Path beside(String name) {
        return folder.resolveSibling(folder.getFileName() + "-" + name);
    }

    String config(List<String> key, String more) {
        return "table = \"" + location.value() + "\", day = order_date, grain = " + key + ", " + more;
    }

    /** Default checks, on the morning after the last day. */
    Factwatch monitor(String store, List<String> key, String more) {
        return monitor(store, "tables.t { " + config(key, more) + " }");
    }

    Factwatch monitor(String store, String tables) {
        String place =
                location.isPath() ? beside(store).toString() : folder.getFileName() + "_" + store.replace('-', '_');
        return Factwatch.of(
                        spark,
                        ResolvedConfig.read(
                                ConfigFile.of("factwatch { store = \"" + place + "\"\n" + tables + " }", folder)))
                .withClock(morningAfter(lastDay()));
    }
}
