  UNION ALL
  -- One more row if there has been no ${job} for ${every}.
  SELECT ${now} AS since, CAST(NULL AS DATE) AS day, 'overdue' AS check_name, 'error' AS status,
    headline AS message,
    map('headline', headline,
      'effect', ${effect},
      'advice', ${advice}) AS details,
    ${owner} AS owner, ${runbook} AS runbook
  FROM (
    SELECT max(run_at) AS last_at,
      concat(${opening},
        coalesce('the last was at ' || date_format(max(run_at), 'yyyy-MM-dd HH:mm XXX'), 'there has been none'),
        '.') AS headline
    FROM history
    -- A result from the future comes from a wrong clock, and does not count.
    WHERE table_name = ${table} AND job = '${job}' AND run_at <= ${now} + INTERVAL 1 HOUR
  ) AS last_${job}
  WHERE last_at IS NULL OR last_at < ${now} - INTERVAL ${seconds} SECONDS
