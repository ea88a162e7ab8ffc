-- The rows that the page draws, and those since the last run, which say whether the others are still current.
WITH placed AS (
  SELECT results.*, sequence >= runs.last_run AS since_last_run, ${dated} AS own_day, runs.${newest} AS newest,
    -- A stray date, or a run with a wrong clock, has no place in the year that is drawn.
    CASE WHEN ${dated} BETWEEN runs.${newest} - ${year} + 1 AND runs.${newest} THEN ${dated} END AS dated
  FROM ${metrics} AS results JOIN (${runs}) AS runs USING (table_name)
),
series AS (
  SELECT table_name, check_name, column_name, segment,
    CASE
      WHEN bool_or(status IN ('fail', 'error')) THEN ${year}
      WHEN bool_or(segment IS NULL AND (check_type = 'volume' OR (check_type <> 'null-share' AND observed <> 0))) THEN ${year}
      WHEN bool_or(segment IS NULL AND observed <> 0) THEN ${heat}
      ELSE 0
    END AS days_drawn
  -- The first condition follows from the second, and drops older years before the join.
  FROM placed WHERE own_day > ${oldest} - ${year} AND dated IS NOT NULL
  GROUP BY 1, 2, 3, 4
)
SELECT placed.*, CASE WHEN dated > newest - days_drawn THEN observed END AS drawn
FROM placed LEFT JOIN series ON placed.table_name = series.table_name AND placed.check_name = series.check_name
  AND placed.column_name <=> series.column_name AND placed.segment <=> series.segment
WHERE since_last_run OR dated > newest - days_drawn
