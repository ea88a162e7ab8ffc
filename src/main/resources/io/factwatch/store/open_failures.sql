  -- Open: the last execution of the check repeated it, it alerts, and it has not expired.
  AND sequence >= check_run.sequence
  AND (status = 'error' OR (status = 'fail' AND severity <> 'info'))
  AND (closes_at IS NULL OR closes_at > ${now})
