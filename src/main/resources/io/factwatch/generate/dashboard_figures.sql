SELECT concat_ws(' / ', table_name, check_name, column_name, segment) AS figure, day,
  stack(4, 'observed', observed, 'expected', expected, 'lower bound', lower_bound, 'upper bound', upper_bound) AS (line, value)
FROM (${latest}) AS latest
WHERE day >= date_sub(current_date(), 90)
