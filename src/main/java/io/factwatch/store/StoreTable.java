package io.factwatch.store;

import io.factwatch.common.Errors;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Location;
import io.factwatch.common.UsageException;
import io.factwatch.config.StoreConfig;
import io.factwatch.delta.InputFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One of the store's Delta tables. It is written only after its format property has shown it to be ours. */
final class StoreTable {
    static final int FORMAT = 1;
    private static final String FORMAT_PROPERTY = StoreConfig.FORMAT_PROPERTY;
    /** Queries filter on the partition column and read the rest whole, so statistics on more columns would only slow writes. */
    private static final String PROPERTIES =
            "'" + FORMAT_PROPERTY + "' = '" + FORMAT + "', 'delta.dataSkippingNumIndexedCols' = '2'";

    /** Marks a table on S3 as one that relies on a chosen log store. Those of earlier releases have no such mark. */
    private static final String GUARDED_PROPERTY = "factwatch.needsLogStore";

    private static final int PATIENT_ATTEMPTS = 3;
    private static final int ATTEMPTS = 6;
    private static final int ROWS_PER_TASK = 25_000;
    private static final int FILES_PER_TASK = 32;

    private final SparkSession spark;
    private final Location location;
    private final String name;
    private final @Nullable StoreTable first;
    private volatile boolean verified;
    private volatile boolean guarded;

    /** The resource {@code name.sql} holds its columns. {@code first} is the store's oldest table, unless this is it. */
    StoreTable(SparkSession spark, Location location, String name, @Nullable StoreTable first) {
        this.first = first;
        this.spark = spark;
        this.location = location;
        this.name = name;
    }

    String name() {
        return name;
    }

    String sql() {
        return location.sql();
    }

    /** Throws if something else is in its place. */
    boolean exists() {
        if (verified) {
            return true;
        }
        List<Row> properties;
        try {
            properties = spark.sql("SHOW TBLPROPERTIES " + sql()).collectAsList();
        } catch (Exception failure) {
            if (Errors.describe(failure)
                    .matches(".*(NOT_FOUND|DOES_NOT_EXIST|MISSING_DELTA_TABLE|is not a Delta table).*")) {
                return false;
            }
            throw new FactwatchException(
                    "Cannot open " + location + " in the store: " + Errors.describe(failure), failure);
        }
        Optional<String> format = properties.stream()
                .filter(row -> row.getString(0).equals(FORMAT_PROPERTY))
                .map(row -> row.getString(1))
                .findFirst();
        if (format.isEmpty() && isHalfMade()) {
            return false;
        }
        if (format.isEmpty()) {
            throw foreign();
        }
        if (!format.get().equals(String.valueOf(FORMAT))) {
            throw new UsageException(location + " has store format " + format.get()
                    + ", and this Factwatch reads only format " + FORMAT + "; upgrade Factwatch.");
        }
        guarded = properties.stream().anyMatch(row -> row.getString(0).equals(GUARDED_PROPERTY));
        verified = true;
        return true;
    }

    /** Throws if this session could lose another writer's commit. */
    void requireSafeCommits() {
        if (needsLogStore()) {
            SafeCommits.require(spark, location);
        }
    }

    /** A table that joins a store of an earlier release is treated as that store's others are. */
    private boolean needsLogStore() {
        return SafeCommits.isOnS3(location)
                && (exists() ? guarded : first == null || !SafeCommits.isOnS3(first.location) || first.needsLogStore());
    }

    private String properties() {
        return "TBLPROPERTIES (" + PROPERTIES + (needsLogStore() ? ", '" + GUARDED_PROPERTY + "' = 'true')" : ")");
    }

    private UsageException foreign() {
        return new UsageException(
                location + " is not a Factwatch table, so it was left alone; choose another `store`.");
    }

    /** A folder without a commit shows default properties, and {@link #finishHalfMade} leaves our columns unmarked for a moment. */
    private boolean isHalfMade() {
        try {
            StructType schema = rows().schema();
            return location.isPath() && (schema.isEmpty() || schema.equals(StructType.fromDDL(columns())));
        } catch (Exception noCommit) {
            return location.isPath();
        }
    }

    void createIfAbsent() {
        requireSafeCommits();
        for (int attempt = 1; !exists(); attempt++) {
            try {
                if (attempt > PATIENT_ATTEMPTS && location.isPath()) {
                    finishHalfMade();
                } else {
                    execute("CREATE TABLE IF NOT EXISTS " + sql() + " (\n" + columns()
                            + ") USING delta PARTITIONED BY (table_name) " + properties());
                }
            } catch (UsageException refused) {
                throw refused;
            } catch (Exception failure) {
                // Another process may be creating it at this moment.
                if (attempt >= (Conflicts.isConflict(failure) ? Conflicts.ATTEMPTS : ATTEMPTS)) {
                    throw new FactwatchException(
                            "Cannot create " + location + " in the store: " + Errors.describe(failure), failure);
                }
                Conflicts.pauseAfter(attempt);
                continue;
            }
            if (exists()) {
                return;
            }
            if (attempt > ATTEMPTS) {
                throw new FactwatchException("Cannot read " + location + " in the store after creating it.");
            }
            Conflicts.pauseAfter(attempt);
        }
    }

    /** CREATE passes over any folder that is not empty, such as one whose first commit was cut short. */
    private void finishHalfMade() {
        Dataset<Row> files = spark.read()
                .format("binaryFile")
                .option("recursiveFileLookup", true)
                .load(location.value());
        // Only the list shows empty files, and only the query works on every engine.
        boolean holdsFiles = !InputFiles.of(files).orElse(List.of()).isEmpty()
                || !files.select("path").isEmpty();
        if (holdsFiles && !exists()) {
            throw foreign();
        }
        spark.createDataFrame(List.<Row>of(), StructType.fromDDL(columns()))
                .write()
                .format("delta")
                .mode("append")
                .partitionBy("table_name")
                .save(location.value());
        if (!exists()) {
            execute("ALTER TABLE " + sql() + " SET " + properties());
        }
    }

    private void execute(String statement) {
        spark.sql(statement).collectAsList();
    }

    private String columns() {
        return StoreRows.columns(name);
    }

    Dataset<Row> rows() {
        return location.isPath() ? spark.read().format("delta").load(location.value()) : spark.table(sql());
    }

    /** Appends in one commit. */
    void append(List<Map<String, @Nullable Object>> values) {
        if (values.isEmpty()) {
            return;
        }
        int files = (int)
                values.stream().map(row -> row.get("table_name")).distinct().count();
        append(
                StoreRows.of(spark, name, values)
                        .coalesce(1 + Math.max(values.size() / ROWS_PER_TASK, files / FILES_PER_TASK)),
                Map.of());
    }

    void delete(String condition) {
        Conflicts.retry(() -> execute("DELETE FROM " + sql() + " WHERE " + condition));
    }

    void append(Dataset<Row> rows, Map<String, String> options) {
        createIfAbsent();
        DataFrameWriter<Row> writer =
                rows.write().format("delta").options(options).mode("append");
        try {
            Conflicts.retry(location.isPath() ? () -> writer.save(location.value()) : () -> writer.saveAsTable(sql()));
        } catch (Exception failure) {
            throw new FactwatchException(
                    "Cannot write to " + location + " in the store: " + Errors.describe(failure), failure);
        }
    }
}
