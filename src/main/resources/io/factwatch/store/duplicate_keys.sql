run_id STRING COMMENT 'The execution that found the key.',
run_at TIMESTAMP COMMENT 'The clock of that execution.',
table_name STRING COMMENT 'The key of the table in the config.',
table_version BIGINT COMMENT 'The Delta version that was read.',
check_name STRING COMMENT 'The name of the check in the config.',
key MAP<STRING, STRING> COMMENT 'The duplicated key, by column. It may be personal data.',
copies BIGINT COMMENT 'How many rows have the key.',
expires_at TIMESTAMP COMMENT 'The first run after this time deletes the sample.'
