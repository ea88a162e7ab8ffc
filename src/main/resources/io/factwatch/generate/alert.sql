${steps},
-- Each message with a line for each of its parts. A row that was stored without parts shows its message.
worded AS (
  SELECT since, day, runbook,
    concat_ws(chr(10),
      coalesce(try_element_at(details, 'headline'), message),
      try_element_at(details, 'facts'),
      'Cause: ' || try_element_at(details, 'likely_cause'),
      'Effect: ' || try_element_at(details, 'effect'),
      'Next step: ' || try_element_at(details, 'advice'),
      try_element_at(details, 'next_step')) AS text
  FROM offenders
)
-- Always one row. The alert fires when violations is above 0, and shows the 25 newest messages.
SELECT count(*) AS violations,
  concat_ws(repeat(chr(10), 2),
    transform(slice(sort_array(collect_list(struct(since, day, text)), false), 1, 25), each -> each.text)) AS messages,
  ${owner} AS owner,
  coalesce(nullif(concat_ws(' ', sort_array(collect_set(runbook))), ''), ${runbook}) AS runbook
FROM worded
