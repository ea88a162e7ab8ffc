-- Databricks notebook source
-- MAGIC %md
-- MAGIC # The duplicated keys
-- MAGIC First the diagnosis, then samples of the keys. Samples can be personal data.

-- COMMAND ----------

CREATE WIDGET TEXT store DEFAULT 'main.factwatch';
CREATE WIDGET TEXT table_name DEFAULT 'lineitem';

-- COMMAND ----------

USE IDENTIFIER(:store);

-- COMMAND ----------

SELECT check_name, observed AS duplicated_keys, details['cause'] AS cause, details['days_affected'] AS days,
  details['first_bad_version'] AS first_bad_version, message
FROM metrics_latest
WHERE table_name = :table_name AND check_type IN ('grain', 'scd2') AND status = 'fail';

-- COMMAND ----------

SELECT check_name, key, copies, table_version, run_at
FROM duplicate_keys
WHERE table_name = :table_name AND expires_at > (SELECT max(run_at) FROM metrics WHERE table_name = :table_name)
ORDER BY run_at DESC, copies DESC;
