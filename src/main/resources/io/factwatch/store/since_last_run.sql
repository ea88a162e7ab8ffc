(SELECT results.* FROM ${metrics} AS results
  JOIN (SELECT table_name, max(CASE WHEN job = 'run' THEN sequence ELSE '' END) AS last_run FROM ${metrics} AS runs GROUP BY table_name) AS tables
    ON results.table_name = tables.table_name AND results.sequence >= tables.last_run)
