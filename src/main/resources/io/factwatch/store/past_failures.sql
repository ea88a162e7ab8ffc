-- One row for each failure that ever alerted: its last, unless only an earlier one could still name the commit.
SELECT ${columns} FROM (
  SELECT *, row_number() OVER (PARTITION BY table_name, check_name, opened_at ORDER BY day, column_name, segment) AS among_run
  FROM (
    SELECT *, row_number() OVER (PARTITION BY table_name, check_name, opened_at, column_name, segment, day
      ORDER BY map_contains_key(details, 'first_bad_version') DESC, map_contains_key(details, 'cause') DESC, sequence DESC) AS place
    FROM ${metrics} WHERE ${tables} AND status = 'fail' AND severity <> 'info' AND opened_at IS NOT NULL
  ) AS repeats WHERE place = 1
) AS failures WHERE among_run <= ${most}
