package io.factwatch.cli;

import org.apache.spark.sql.SparkSession;

/**
 * The Spark session of a command.
 *
 * @param forgetsNames whether its catalog vanishes with the process, and with it any store in a schema
 */
public record Session(SparkSession spark, boolean forgetsNames) {}
