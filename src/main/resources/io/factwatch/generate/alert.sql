SELECT count(*) AS violations,
  concat_ws(chr(10), transform(slice(sort_array(collect_list(struct(since, day, message)), false), 1, 25), each -> each.message)) AS messages,
  ${owner} AS owner,
  coalesce(nullif(concat_ws(' ', sort_array(collect_set(runbook))), ''), ${runbook}) AS runbook
FROM (
${offenders}) AS offenders
