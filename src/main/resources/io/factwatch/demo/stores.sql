SELECT id + 1 AS store_sk, CAST(id % 40 AS INT) + 1 AS store_id, IF(id < 40, 'supermarket', 'corner shop') AS format,
  IF(id < 40, DATE '2025-06-01', DATE '2020-01-01') AS valid_from, IF(id < 40, NULL, DATE '2025-06-01') AS valid_to,
  id < 40 AS is_current
FROM range(50)
