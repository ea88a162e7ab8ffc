-- Databricks notebook source
-- MAGIC %md
-- MAGIC # What failed last night
-- MAGIC Everything that alerts now, worst first. No rows means that nothing is open.

-- COMMAND ----------

CREATE WIDGET TEXT store DEFAULT 'main.factwatch';

-- COMMAND ----------

USE IDENTIFIER(:store);

-- COMMAND ----------

SELECT severity, table_name, check_name, day, message, owner, runbook, opened_at
FROM open_failures
ORDER BY status = 'error' OR severity = 'block' DESC, opened_at DESC;

-- COMMAND ----------

-- MAGIC %md
-- MAGIC A table whose last run is old is not healthy, only unwatched.

-- COMMAND ----------

SELECT table_name, max(run_at) AS last_run, max_by(table_version, run_at) AS version
FROM metrics
WHERE job = 'run'
GROUP BY table_name
ORDER BY last_run;
