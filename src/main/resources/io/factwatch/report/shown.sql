-- The rows that can appear on the page, so that older years are never sorted. Which rows are current depends only on
-- those of the same day and on those since the last run.
WITH series AS (
  SELECT table_name, check_name, column_name, segment,
    max(max(CASE WHEN job = 'run' THEN sequence ELSE '' END)) OVER (PARTITION BY table_name) AS last_run,
    max(max(run_at)) OVER (PARTITION BY table_name) AS last_at,
    max(max(day)) OVER (PARTITION BY table_name) AS newest,
    max(CASE WHEN status IN ('fail', 'error') OR check_type <> 'null-share' THEN day END) AS charted
  FROM ${metrics} GROUP BY 1, 2, 3, 4
)
SELECT results.* FROM ${metrics} AS results
JOIN series ON results.table_name = series.table_name AND results.check_name = series.check_name
  AND results.column_name <=> series.column_name AND results.segment <=> series.segment
WHERE sequence >= last_run
  OR (day IS NULL AND run_at > last_at - INTERVAL ${year} DAYS)
  OR day > date_sub(newest, CASE WHEN charted > date_sub(newest, ${year}) THEN ${year} ELSE ${heat} END)
