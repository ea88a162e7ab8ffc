SELECT date_from_unix_date(day) AS rate_date, currency, CAST(rate AS DECIMAL(10, 4)) AS rate,
  timestamp_seconds((day + 1) * 86400L + 3600) AS _loaded_at
FROM ${plan} CROSS JOIN VALUES ('EUR', 1.0), ('SEK', 11.0) AS rates(currency, rate)
