-- It matches on the load time too, so the orders that are sent again are inserted instead of updated.
MERGE INTO ${orders} AS target
USING (
  SELECT order_id, order_date, store_id, country, channel, amount_eur, coupon, order_id % 100 = 50 AS cancelled,
    IF(order_id % 100 = 50, _loaded_at, _loaded_at + INTERVAL 1 HOUR) AS _loaded_at
  FROM ${orders} WHERE order_date = DATE '${day}' AND order_id % 100 IN (1, 2, 50)
) AS source
ON target.order_date = DATE '${day}' AND target.order_id = source.order_id AND target._loaded_at = source._loaded_at
WHEN MATCHED AND source.cancelled THEN DELETE
WHEN NOT MATCHED THEN INSERT *
