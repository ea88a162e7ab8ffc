SELECT table_name, check_name, check_type, column_name, segment, dated AS day, status, severity,
  drawn, expected, lower_bound, upper_bound, false AS of_whole
FROM (${current_days}) AS days WHERE dated IS NOT NULL
UNION ALL
-- A result of the whole table stands on the last day that was complete at its run, and the day's last one counts.
SELECT table_name, check_name, check_type, column_name, segment, dated AS day, status, severity,
  drawn, expected, lower_bound, upper_bound, true
FROM (
  SELECT *, row_number() OVER (PARTITION BY table_name, check_name, column_name, segment, dated ORDER BY sequence DESC) AS place
  FROM ${whole} AS whole WHERE dated IS NOT NULL
) AS runs WHERE place = 1
UNION ALL
-- Every day on which some check passed, whether or not that check is drawn.
SELECT table_name, '', '', NULL, NULL, dated, 'pass', '', NULL, NULL, NULL, NULL, false
FROM (
  SELECT DISTINCT table_name, coalesce(unix_date(day), ${whole_day}) AS dated, greatest(newest_day, newest_run_day) AS newest
  FROM ${metrics} AS results JOIN (${runs}) AS runs USING (table_name) WHERE status = 'pass'
) AS passed WHERE dated BETWEEN newest - ${year} AND newest
