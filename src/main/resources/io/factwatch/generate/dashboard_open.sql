SELECT opened_at, table_name, check_name, severity, message, owner, runbook
FROM (${open}) AS failures
ORDER BY opened_at DESC
