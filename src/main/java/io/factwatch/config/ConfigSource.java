package io.factwatch.config;

import static org.apache.spark.sql.functions.col;

import io.factwatch.common.Errors;
import io.factwatch.common.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Finds a config by its address. What this JVM's file system does not show is read through Spark. */
public final class ConfigSource {
    private ConfigSource() {}

    public static ConfigFile at(String address, Supplier<SparkSession> spark) {
        boolean remote = isAddress(address) || (address.startsWith("/Volumes/") && !Files.isReadable(Path.of(address)));
        return remote ? ConfigFile.remote(address, file -> read(spark.get(), file)) : ConfigFile.at(Path.of(address));
    }

    /** Whether it starts with a scheme, as a path on this machine does not. */
    public static boolean isAddress(String text) {
        return text.matches("[a-zA-Z][a-zA-Z0-9+.-]+:/.*");
    }

    private static byte[] read(SparkSession spark, String address) {
        List<Row> files;
        try {
            files = spark.read()
                    .format("binaryFile")
                    .load(address)
                    .where(col("length").leq(ConfigFile.LARGEST_BYTES))
                    .select("content")
                    .limit(2)
                    .collectAsList();
        } catch (Exception failure) {
            throw new UsageException(
                    "Cannot read " + Errors.withoutCredentials(address) + ": " + Errors.describe(failure));
        }
        if (files.size() != 1) {
            throw new UsageException(Errors.withoutCredentials(address) + " is not one file of at most 2 MiB.");
        }
        return files.get(0).getAs(0);
    }
}
