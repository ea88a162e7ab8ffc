package io.factwatch.delta;

import io.factwatch.common.Attempt;
import io.factwatch.common.Field;
import io.factwatch.common.Location;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Reads versions of one Delta table, so that no condition loses rows. */
final class VersionReader {
    private final SparkSession spark;
    private final Location table;
    private @Nullable List<Field> partitionSources;

    VersionReader(SparkSession spark, Location table) {
        this.spark = spark;
        this.table = table;
    }

    /** The newest version has to be read first, since its columns are the ones that get protected. */
    Dataset<Row> at(long version) {
        return read(spark.read().option("versionAsOf", version));
    }

    /** The change data feed of the commits after {@code since}. It fails where there is none. */
    Dataset<Row> feed(long since, long version) {
        return read(spark.read()
                .option("readChangeFeed", true)
                .option("startingVersion", since + 1)
                .option("endingVersion", version));
    }

    /** The files of the newest version, without listing them. None where the table will not say. */
    TinyFiles.Size size() {
        return Attempt.of(() -> spark.sql("DESCRIBE DETAIL " + table.sql())
                        .collectAsList()
                        .get(0))
                .map(detail -> new TinyFiles.Size(detail.<Long>getAs("numFiles"), detail.<Long>getAs("sizeInBytes")))
                .value()
                .orElseGet(() -> new TinyFiles.Size(0, 0));
    }

    /** Whether the table keeps a change data feed now. */
    boolean hasFeed() {
        return Attempt.of(() -> spark.sql("SHOW TBLPROPERTIES " + table.sql()).collectAsList()).value().stream()
                .flatMap(List::stream)
                .anyMatch(row -> "delta.enableChangeDataFeed".equalsIgnoreCase(row.getString(0))
                        && Boolean.parseBoolean(row.getString(1)));
    }

    private Dataset<Row> read(DataFrameReader reader) {
        Dataset<Row> rows = table.isPath() ? reader.format("delta").load(table.value()) : reader.table(table.sql());
        return GeneratedPartitions.hide(rows, partitionSources(rows));
    }

    private synchronized List<Field> partitionSources(Dataset<Row> rows) {
        if (partitionSources == null) {
            partitionSources = GeneratedPartitions.sources(rows, table);
        }
        return partitionSources;
    }
}
