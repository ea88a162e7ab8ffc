SELECT table_name, check_name, column_name, segment, unix_date(day)
FROM ${metrics} AS results WHERE check_type = 'distribution' AND day IS NOT NULL
GROUP BY table_name, check_name, column_name, segment, day HAVING max_by(status, sequence) = 'fail'
