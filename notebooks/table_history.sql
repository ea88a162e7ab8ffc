-- Databricks notebook source
-- MAGIC %md
-- MAGIC # One table's history against its band
-- MAGIC Chart `observed`, `lower_bound` and `upper_bound` as lines over `day`.

-- COMMAND ----------

CREATE WIDGET TEXT store DEFAULT 'main.factwatch';
CREATE WIDGET TEXT table_name DEFAULT 'lineitem';
CREATE WIDGET TEXT check_name DEFAULT 'volume';

-- COMMAND ----------

USE IDENTIFIER(:store);

-- COMMAND ----------

SELECT day, column_name, segment, observed, expected, lower_bound, upper_bound, status
FROM metrics_latest
WHERE table_name = :table_name AND check_name = :check_name AND day IS NOT NULL
ORDER BY day;
