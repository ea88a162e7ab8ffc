(SELECT results.* FROM ${metrics} AS results JOIN (
${runs}) AS runs ON results.table_name = runs.table_name AND results.sequence >= runs.last_run)
