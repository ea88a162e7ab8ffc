MERGE INTO ${state} AS old
USING (SELECT table_name, kind, name, max(sequence) AS newest FROM ${state} WHERE ${tables} GROUP BY 1, 2, 3) AS live
ON old.${tables} AND old.table_name = live.table_name AND old.kind = live.kind AND old.name = live.name
WHEN MATCHED AND old.sequence < live.newest THEN DELETE
