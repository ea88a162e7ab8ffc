-- Each day's metrics as they were stored before a restatement opened, and while it was open.
WITH figures AS (
  SELECT id, unix_date(day) AS day, check_type, check_name, column_name,
    max_by(observed, sequence) FILTER (WHERE unix_micros(run_at) < opened) AS was,
    max_by(observed, sequence) FILTER (WHERE unix_micros(run_at) BETWEEN opened AND seen) AS became
  FROM ${metrics} AS results
  JOIN (SELECT * FROM VALUES ${restatements} AS listed(id, table_name, first_day, last_day, opened, seen)) AS restatements USING (table_name)
  WHERE unix_date(day) BETWEEN first_day AND last_day AND segment IS NULL AND check_type IN ('volume', 'sum', 'null-share')
  GROUP BY 1, 2, 3, 4, 5
)
SELECT * FROM (
  SELECT *, count(*) OVER (PARTITION BY id) AS changes,
    row_number() OVER (PARTITION BY id ORDER BY abs(became - was) / (abs(became) + abs(was)) DESC, day, check_name, column_name) AS place
  FROM figures WHERE was <> became
) AS changed WHERE place <= ${most} ORDER BY day, check_name, column_name
