-- The last run of each table of the schema. Nothing older can be open.
last_runs AS (
${query}),
