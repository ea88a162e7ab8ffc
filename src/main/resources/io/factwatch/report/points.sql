WITH latest AS (${latest}),
points AS (
  SELECT table_name, check_name, check_type, column_name, segment, unix_date(day) AS day, status, severity,
    observed, expected, lower_bound, upper_bound, false AS whole
  FROM latest WHERE day IS NOT NULL
  UNION ALL
  SELECT table_name, check_name, check_type, column_name, segment, day, last.status, last.severity,
    last.observed, last.expected, last.lower_bound, last.upper_bound, true AS whole
  FROM (
    SELECT table_name, check_name, check_type, column_name, segment, CAST(unix_seconds(run_at) DIV 86400 AS INT) AS day,
      max_by(struct(status, severity, observed, expected, lower_bound, upper_bound), sequence) AS last
    FROM ${metrics} WHERE day IS NULL GROUP BY 1, 2, 3, 4, 5, 6
  )
),
ranked AS (
  SELECT *, max(day) OVER (PARTITION BY table_name, whole) AS newest,
    bool_or(status = 'fail' OR (segment IS NULL AND (check_type <> 'null-share' OR observed > 0)))
      OVER (PARTITION BY table_name, check_name, column_name, segment) AS telling,
    row_number() OVER (PARTITION BY table_name, day ORDER BY status = 'pass' DESC) AS place
  FROM points
)
-- One passing point of each day is enough for the calendar.
SELECT table_name, collect_list(struct(check_name, check_type, column_name, segment, day, status, severity,
  CASE WHEN telling THEN observed END AS observed, expected, lower_bound, upper_bound))
FROM ranked
WHERE day > newest - ${year} AND (telling OR place = 1 OR status = 'error')
GROUP BY table_name
