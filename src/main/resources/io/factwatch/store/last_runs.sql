SELECT table_name, max(CASE WHEN job = 'run' THEN sequence ELSE '' END) AS last_run, max(day) AS newest_day,
  max(run_at) AS last_at, max(CASE WHEN job = 'run' THEN run_at END) AS run_at, max(CASE WHEN job = 'scan' THEN run_at END) AS scan_at
-- Spark sorts rows to find their greatest text, so each execution is first brought down to one row.
FROM (SELECT table_name, job, sequence, max(run_at) AS run_at, max(day) AS day FROM ${metrics} AS results GROUP BY 1, 2, 3) AS executions
-- Always true; without it Spark would optimize that step away.
WHERE run_at IS NOT NULL
GROUP BY table_name
