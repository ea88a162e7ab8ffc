table_name STRING COMMENT 'The key of the table in the config.',
kind STRING COMMENT 'What the document holds: measurements, a proof, open failures, an acceptance or an incident.',
name STRING COMMENT 'Tells documents of one kind apart.',
sequence STRING COMMENT 'The document with the greatest is current.',
body STRING COMMENT 'JSON for Factwatch alone; NULL once the document is removed.'
