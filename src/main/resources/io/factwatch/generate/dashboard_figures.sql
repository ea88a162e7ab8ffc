SELECT concat_ws(' / ', table_name, check_name, column_name, segment) AS figure, day,
  stack(4, 'observed', observed, 'expected', expected, 'lower bound', lower_bound, 'upper bound', upper_bound) AS (line, value)
FROM (SELECT *, max(day) OVER (PARTITION BY table_name) AS newest FROM (${latest}) AS latest) AS dated
WHERE day > date_sub(newest, 90)
