package io.factwatch.job;

import static java.util.stream.Collectors.joining;

import io.factwatch.testing.Lab;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;

/** A Delta table that things happen to. Its columns are a key {@code k}, a day {@code d}, a value {@code v} from its dimension and a note. */
final class RandomTable {
    private static final List<String> LAYOUTS = List.of("", "PARTITIONED BY (d)", "CLUSTER BY (d)");

    private final Lab lab;
    private final String name;
    private final String dimension;
    private final Random random;
    private final String layout;
    private final boolean textKey;
    private int newestDay = 5;
    private int nextKey;
    private long createdAt;
    private String note = "note";

    RandomTable(Lab lab, String name, Random random) {
        this.lab = lab;
        this.name = name;
        dimension = name + "_values";
        this.random = random;
        layout = LAYOUTS.get(random.nextInt(LAYOUTS.size()));
        textKey = random.nextBoolean();
        create("CREATE");
        lab.sql("CREATE TABLE " + dimension + " USING delta AS SELECT id FROM range(1, 6)");
    }

    String name() {
        return name;
    }

    String dimension() {
        return dimension;
    }

    int newestDay() {
        return newestDay;
    }

    /** Does one thing, and says what. */
    String mutate() {
        String day = "DATE'" + Lab.day(random.nextInt(newestDay + 1)) + "'";
        String some =
                "pmod(hash(k, " + random.nextInt(99) + "), 9) = 0" + (random.nextBoolean() ? " AND d = " + day : "");
        int operation = random.nextInt(32);
        return switch (operation) {
            case 0, 1, 2, 3 -> sql("INSERT INTO %s " + fresh("DATE'" + Lab.day(++newestDay) + "'"));
            case 4 -> sql("INSERT INTO %s " + fresh(random.nextInt(3) == 0 ? stray() : day));
            case 5 -> sql("INSERT INTO %1$s SELECT k, " + day + ", v, 'replayed' FROM %1$s WHERE " + some + " LIMIT 2");
            case 6 -> sql("DELETE FROM %s WHERE " + some);
            case 7 -> sql("DELETE FROM %s WHERE d = " + day);
            case 8, 9 -> sql("DELETE FROM %s WHERE " + note + " = 'replayed'");
            case 10 ->
                sql("UPDATE %s SET v = IF(v IS NULL, 1, NULL), d = " + (random.nextBoolean() ? "d" : day) + " WHERE "
                        + some);
            case 11 ->
                sql("UPDATE %s SET k = " + key("1") + ", " + note + " = 'replayed' WHERE k = "
                        + key(String.valueOf(random.nextInt(nextKey))));
            case 12 ->
                sql("MERGE INTO %1$s t USING (SELECT DISTINCT k FROM %1$s WHERE " + some + " UNION SELECT "
                        + key(String.valueOf(nextKey++)) + ") s ON t.k = s.k"
                        + " WHEN MATCHED AND t.v > 2 THEN DELETE WHEN MATCHED THEN UPDATE SET v = 9 WHEN NOT MATCHED THEN INSERT (k, d) VALUES (s.k, "
                        + day + ")");
            case 13 -> sql("INSERT INTO %s REPLACE WHERE d = " + day + " " + fresh(day));
            case 14 -> overwrite(day);
            case 15, 16 -> sql("OPTIMIZE %s");
            case 17 ->
                sql("ALTER TABLE %s SET TBLPROPERTIES ('delta.enableDeletionVectors' = '" + random.nextBoolean()
                        + "')");
            case 18 ->
                sql("RESTORE TABLE %s TO VERSION AS OF " + (createdAt + random.nextLong(version() - createdAt + 1)));
            case 19 -> stream();
            case 20 ->
                sql("INSERT INTO %s VALUES (" + (random.nextInt(4) == 0 ? "NULL" : key(String.valueOf(nextKey++)))
                        + ", " + (random.nextBoolean() ? stray() : day) + ", " + (random.nextBoolean() ? "NULL" : "9")
                        + ", 'replayed')");
            case 21 ->
                sql("UPDATE %s SET v = 1 WHERE (v IS NULL OR v > 5)"
                        + (random.nextBoolean() ? " AND hash(k) > 0" : ""));
            case 22 ->
                sql("UPDATE %s SET v = CASE WHEN v IS NULL THEN 1 WHEN " + some + " THEN NULL ELSE v END WHERE d = "
                        + day);
            case 23 ->
                sql("INSERT INTO " + dimension + " VALUES (5), (9)")
                        + (random.nextBoolean()
                                ? sql("DELETE FROM " + dimension + " WHERE id = " + (random.nextBoolean() ? 5 : 9))
                                : "");
            case 24 -> rebuild(random.nextBoolean() ? "true" : "NOT coalesce(" + some + ", false)");
            case 25 -> toggleFeed();
            case 26, 27, 28 ->
                sql(
                        "MERGE INTO %1$s t USING (SELECT k, max(d) AS d, max(v) AS v, 'new' AS note FROM (SELECT * FROM %1$s WHERE "
                                + some
                                + " UNION ALL " + fresh("DATE'" + Lab.day(++newestDay) + "'")
                                + ") GROUP BY k) s ON t.k = s.k"
                                + " WHEN MATCHED THEN UPDATE SET v = nullif(pmod(t.v, 5) + 1, 3)"
                                + " WHEN NOT MATCHED THEN INSERT (k, d, v) VALUES (s.k, s.d, s.v)");
            case 29 -> sql("UPDATE %s SET d = " + day + " WHERE " + some);
            default -> rare();
        };
    }

    /** No day, a day long before or after the table's, or one that is still filling. */
    private String stray() {
        return List.of(
                        "CAST(NULL AS DATE)",
                        "DATE'1970-01-01'",
                        "DATE'9999-12-31'",
                        "DATE'" + Lab.day(newestDay + 1) + "'")
                .get(random.nextInt(4));
    }

    private String rebuild(String kept) {
        String what = sql("CREATE OR REPLACE TABLE %1$s USING delta " + layout
                        + " TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS SELECT * FROM %1$s WHERE " + kept)
                + toggleFeed();
        createdAt = version();
        return what;
    }

    private String rare() {
        String what = switch (random.nextInt(6)) {
            case 0 -> create("REPLACE");
            case 1 -> drop() + create("CREATE");
            case 2 -> sql("ALTER TABLE %s RENAME COLUMN " + note + " TO " + (note += "x"));
            case 3 -> widen();
            case 4 -> vacuum();
            default -> expireLog();
        };
        createdAt = version();
        return what;
    }

    private String create(String verb) {
        note = "note";
        String rows = IntStream.rangeClosed(0, newestDay)
                .mapToObj(day -> fresh("DATE'" + Lab.day(day) + "'"))
                .skip(Math.max(0, newestDay - 5))
                .collect(joining(" UNION ALL "));
        return sql(verb + " TABLE %s USING delta " + layout
                        + " TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableDeletionVectors' = '"
                        + random.nextBoolean() + "') AS " + rows)
                + toggleFeed();
    }

    /** Delta refuses a feed in the commit that maps a table's columns. */
    private String toggleFeed() {
        return sql(
                "ALTER TABLE %s SET TBLPROPERTIES ('delta.enableChangeDataFeed' = '" + (random.nextInt(4) > 0) + "')");
    }

    private String drop() {
        if (name.startsWith("@")) {
            org.apache.commons.io.FileUtils.deleteQuietly(folder().toFile());
        } else {
            sql("DROP TABLE %s");
        }
        return "DROP, ";
    }

    private String widen() {
        boolean narrow = Lab.spark()
                .sql(lab.expand("SELECT v FROM " + name))
                .schema()
                .fields()[0]
                .dataType()
                .equals(DataTypes.ShortType);
        return sql("ALTER TABLE %s SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')")
                + (narrow ? sql("ALTER TABLE %s ALTER COLUMN v TYPE INT") : "");
    }

    private String vacuum() {
        // In a session of its own, since tables change side by side.
        SparkSession unguarded = Lab.spark().newSession();
        unguarded.conf().set("spark.databricks.delta.retentionDurationCheck.enabled", "false");
        unguarded.sql(lab.expand("VACUUM " + name + " RETAIN 0 HOURS")).collectAsList();
        return "VACUUM";
    }

    /** Leaves what Delta's own clean-up would: a checkpoint and the commits from it on. */
    private String expireLog() {
        sql("ALTER TABLE %s SET TBLPROPERTIES ('delta.checkpointInterval' = '1')");
        sql("ALTER TABLE %s UNSET TBLPROPERTIES ('delta.checkpointInterval')");
        String kept = String.format(Locale.ROOT, "%020d", version() - 1);
        Arrays.stream(folder().resolve("_delta_log").toFile().listFiles())
                .filter(file ->
                        file.getName().matches("\\d{20}\\..*") && file.getName().compareTo(kept) < 0)
                .forEach(File::delete);
        return "expire the log";
    }

    private String overwrite(String day) {
        Lab.spark()
                .sql(fresh(day))
                .toDF("k", "d", "v", note)
                .write()
                .format("delta")
                .mode("overwrite")
                .options(layout.startsWith("PART") ? Map.of("partitionOverwriteMode", "dynamic") : Map.of())
                .save(folder().toString());
        return "overwrite with " + day;
    }

    private String stream() {
        String source = "source" + UUID.randomUUID().toString().replace("-", "");
        Dataset<Row> rows =
                Lab.spark().sql(fresh("DATE'" + Lab.day(newestDay) + "'")).toDF("k", "d", "v", note);
        rows.write().parquet(lab.path(source).toString());
        try {
            Lab.spark()
                    .readStream()
                    .schema(rows.schema())
                    .parquet(lab.path(source).toString())
                    .writeStream()
                    .format("delta")
                    .trigger(org.apache.spark.sql.streaming.Trigger.AvailableNow())
                    .option("checkpointLocation", lab.path(source + "_done").toString())
                    .start(folder().toString())
                    .awaitTermination();
        } catch (org.apache.spark.sql.streaming.StreamingQueryException e) {
            throw new IllegalStateException(e);
        }
        return "stream";
    }

    private String fresh(String day) {
        int first = nextKey;
        nextKey += 10 + random.nextInt(20);
        return "SELECT " + key("id") + " AS k, " + day
                + " AS d, CAST(pmod(id, 5) + 1 AS SMALLINT) AS v, 'new' AS note FROM range(" + first + ", "
                + nextKey + ", 1, 1)";
    }

    private String key(String number) {
        return textKey ? "md5(string(" + number + "))" : "bigint(" + number + ")";
    }

    private long version() {
        return lab.sql("DESCRIBE HISTORY " + name + " LIMIT 1").get(0).getLong(0);
    }

    private Path folder() {
        return name.startsWith("@")
                ? lab.path(name.substring(1))
                : Path.of(URI.create(lab.sql("DESCRIBE DETAIL " + name).get(0).getAs("location")));
    }

    private String sql(String statement) {
        try {
            lab.sql(statement.formatted(name));
        } catch (Exception failure) {
            // Spark's in-memory catalog can refuse to record a partitioned table that Delta has replaced. The oracle
            // reads it as it stands.
            if (!ExceptionUtils.getRootCauseMessage(failure).contains("Corrupted table metadata")) {
                throw failure;
            }
        }
        return statement.substring(0, Math.min(110, statement.length()));
    }
}
