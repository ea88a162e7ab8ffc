-- The manual's sample tables. To start again, delete /tmp/shop.

-- Five weeks of orders up to yesterday, about 200 a day.
CREATE TABLE delta.`/tmp/shop/gold/orders` USING delta AS
SELECT day * 1000 + line AS order_id,
       date_sub(current_date(), 36 - day) AS order_date,
       line % 50 AS customer_id,
       IF(line % 10 = 0, 'CANCELLED', 'PAID') AS status,
       CAST(5 + line * 7.31 % 90 AS DECIMAL(9, 2)) AS amount,
       timestamp(date_sub(current_date(), 35 - day)) AS loaded_at
FROM (SELECT int(id) AS day FROM range(1, 36, 1, 1))
LATERAL VIEW explode(sequence(1, 195 + day * 7 % 11)) AS line;

CREATE TABLE delta.`/tmp/shop/gold/customers` USING delta AS
SELECT int(id) AS customer_id, IF(id % 3 = 0, 'DE', 'FR') AS country FROM range(0, 50, 1, 1);

-- Today's batch. One order is already in the table, and one has a negative amount.
CREATE TABLE delta.`/tmp/shop/staging/orders` USING delta AS
SELECT order_id, current_date() AS order_date, customer_id, 'PAID' AS status,
       CAST(amount AS DECIMAL(9, 2)) AS amount, timestamp(current_date()) AS loaded_at
FROM VALUES (35001, 1, 12.31), (36001, 17, 40.00), (36002, 32, -15.00) AS batch(order_id, customer_id, amount);
