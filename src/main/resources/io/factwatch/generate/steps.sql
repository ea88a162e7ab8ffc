WITH
-- Every result that was stored under this key of the config.
history AS (
  SELECT *
  FROM ${metrics}
  WHERE ${tables}
),
${last_runs}-- The failures and errors that are open now, as the view open_failures has them.
still_open AS (
${open}),
-- What this alert is about. It has no rows when all is well.
offenders AS (
  SELECT coalesce(opened_at, run_at) AS since, day, check_name, status, message, details, owner, runbook
  FROM still_open
  WHERE ${condition}
${overdue})
