package io.factwatch.common;

import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** The Spark settings that steer how tables are read. None of them can change a verdict. */
public final class SessionSettings {
    public static final String READ_LOG = "spark.factwatch.readLogOfNamedTables";
    public static final String LARGE_TABLE = "spark.factwatch.largeTableRows";

    private static final long USUAL_LARGE_TABLE = 5_000_000;

    private SessionSettings() {}

    /** Whether the driver may look into the log of a table that is given by name. */
    public static boolean readsLog(SparkSession spark) {
        return read(spark, READ_LOG).map(Boolean::parseBoolean).orElse(true);
    }

    /** The rows from which sparing a read is worth some more queries. */
    public static long largeTable(SparkSession spark) {
        return read(spark, LARGE_TABLE)
                .flatMap(text -> Attempt.of(() -> Long.parseLong(text.strip())).value())
                .orElse(USUAL_LARGE_TABLE);
    }

    /** Serverless compute may refuse to say. */
    private static Optional<String> read(SparkSession spark, String name) {
        return Attempt.of(() -> spark.conf().get(name, "")).value().filter(text -> !text.isEmpty());
    }
}
