// Databricks notebook source
// MAGIC %md
// MAGIC # Getting started
// MAGIC Attach `factwatch.jar` to the compute as a library. This proposes a config for one table.

// COMMAND ----------

import io.factwatch.job._

val proposed = Factwatch.init(spark, java.util.List.of("samples.tpch.lineitem"), "main.factwatch", step => println(step))
println(proposed)

// COMMAND ----------

// MAGIC %md
// MAGIC Read it through, then keep it on a Volume, and later in your repo.

// COMMAND ----------

val config = "/Volumes/main/factwatch/files/factwatch.conf"
dbutils.fs.put(config, proposed, overwrite = false)

// COMMAND ----------

// MAGIC %md
// MAGIC See what would have fired, then run it.

// COMMAND ----------

val factwatch = Factwatch.of(spark, config)
val quarter = BacktestOptions.lastQuarter().between(java.time.LocalDate.of(1997, 1, 1), java.time.LocalDate.of(1997, 3, 31))
factwatch.backtest(quarter).forEach(replay => println(s"${replay.check}: ${replay.firedOn}"))

// COMMAND ----------

factwatch.run().results.forEach(result => println(s"${result.status} ${result.message}"))
display(spark.table("main.factwatch.open_failures"))
