SELECT coalesce(opened_at, run_at) AS since, day, check_name, status, message, owner, runbook
FROM (
${open}) AS open_failures
WHERE ${condition}
