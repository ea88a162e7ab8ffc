// Databricks notebook source
// MAGIC %md
// MAGIC # Calling the checks from a pipeline
// MAGIC Judge a table straight after its load, and stop before anything downstream reads it.

// COMMAND ----------

import io.factwatch.job._

val factwatch = Factwatch.of(spark, "/Volumes/main/factwatch/files/factwatch.conf")

// Load the table here.

val summary = factwatch.run(RunOptions.all().withTables("lineitem"))
summary.failures.forEach(failure => println(failure.message))

// COMMAND ----------

// MAGIC %md
// MAGIC The results are stored by now. This throws if a blocking check failed or something could not be evaluated.

// COMMAND ----------

summary.throwIfFailed()
