package io.factwatch.cli;

import io.factwatch.common.FactwatchException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.SparkSession;

/**
 * The entry point of a Databricks JAR task or of spark-submit. It uses the session that it is given, never stops it or
 * exits the JVM, and fails the task by throwing after the results are stored.
 */
public final class Task {
    private Task() {}

    public static void main(String[] arguments) {
        PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
        PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
        Cli cli = new Cli(out, err, unused -> new Session(SparkSession.builder().getOrCreate(), false));
        int code = cli.asTask().execute(arguments);
        if (code != 0) {
            throw new FactwatchException("Factwatch ended with code " + code + ": " + cli.cause());
        }
    }
}
