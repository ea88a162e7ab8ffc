SELECT run_id, run_at, job, table_name, table_version, check_name, check_type, column_name, segment, day, status,
  severity, observed, expected, lower_bound, upper_bound, rows_checked, message, owner, runbook, details, opened_at${more}
FROM (
  SELECT *,
    -- sequence orders the executions of a table. These are the last of the table, the check and the column.
    max(CASE WHEN job = 'run' THEN sequence ELSE '' END) OVER (PARTITION BY table_name) AS table_run,
    max(CASE WHEN job <> 'accept' THEN struct(sequence, status = 'error' AS erred, definition) END)
      OVER (PARTITION BY table_name, check_name) AS check_run,
    max(sequence) OVER (PARTITION BY table_name, check_name, column_name) AS column_run,
    row_number() OVER (PARTITION BY table_name, check_name, column_name, segment, day ORDER BY sequence DESC) AS place
  FROM ${metrics}
) AS results
-- The newest result on each column, segment and day,
WHERE place = 1
  -- of a check that was part of the last run,
  AND check_run.sequence >= table_run
  -- as that check is defined now,
  AND definition = check_run.definition
  -- from its last execution, or about an earlier day of a column that it still checks.
  AND (sequence >= check_run.sequence OR (day IS NOT NULL AND (check_run.erred OR column_run >= check_run.sequence)))
