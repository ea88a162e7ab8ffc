-- Databricks notebook source
-- MAGIC %md
-- MAGIC # Which day and segment
-- MAGIC The days on which a table failed, with the segment and the layer that explain each.

-- COMMAND ----------

CREATE WIDGET TEXT store DEFAULT 'main.factwatch';
CREATE WIDGET TEXT table_name DEFAULT 'lineitem';

-- COMMAND ----------

USE IDENTIFIER(:store);

-- COMMAND ----------

SELECT day, check_name, column_name, coalesce(segment, details['cause_segment']) AS segment,
  details['first_failing_layer'] AS first_failing_layer, observed, expected, message
FROM metrics_latest
WHERE table_name = :table_name AND status = 'fail' AND severity <> 'info' AND day IS NOT NULL
ORDER BY day DESC, check_name;
