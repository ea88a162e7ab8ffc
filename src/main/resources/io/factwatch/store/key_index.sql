table_name STRING COMMENT 'The key of the table in the config.',
proof STRING COMMENT 'Tells the keys of one table apart.',
batch STRING COMMENT 'Names one write. The state table says which batches are in use.',
block BINARY COMMENT 'A day, and 64-bit hashes of the keys of some of its rows. For Factwatch alone; the table can be dropped at any time.'
