package io.factwatch.check;

import static org.apache.spark.sql.functions.expr;

import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Bookmark;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** A user's query that returns no rows when all is well. It may use {@code :table}, {@code :day} and {@code :slice}. */
final class SqlCheck implements Check {
    /** The version at which the query last passed. Its slice starts there, so a retry sees the same rows. */
    record Memory(@Nullable Bookmark passed) {}

    private final TableConfig table;
    private final CheckConfig config;
    private final String query;

    SqlCheck(TableConfig table, CheckConfig config) {
        Settings settings = config.settings();
        this.table = table;
        this.config = config;
        if (settings.has("query") == settings.has("file")) {
            settings.problem("a sql check takes either `query` or `file`.");
        }
        Optional<String> text = settings.text("query").or(() -> settings.fileContent("file"));
        List<String> statements = Sql.statements(text.orElse("SELECT 1"));
        if (statements.size() != 1 || !Sql.looksLikeQuery(statements.get(0))) {
            settings.problem(
                    settings.has("query") ? "query" : "file",
                    "expected one query, such as SELECT or WITH, with its quotes and brackets closed; a statement that writes is never run.");
        }
        query = statements.stream()
                .findFirst()
                .orElse("")
                .replaceAll("(?i)IDENTIFIER\\s*\\(\\s*:(table|slice)\\s*\\)", ":$1");
    }

    private boolean uses(String parameter) {
        return !Sql.bind(query, Map.of(parameter, "")).equals(query);
    }

    @Override
    public String definition() {
        return query;
    }

    @Override
    public boolean judgesDays() {
        return uses("day");
    }

    @Override
    public List<Measure> measures(Target target) {
        return judgesDays() && target.isMeasuredByDay() ? List.of(Measure.ROWS) : List.of();
    }

    @Override
    public void verify(Target target) {
        Dataset<Row> rows = target.table().rows();
        withViews(rows, rows, bound -> counting(rows, bound, LocalDate.EPOCH).schema());
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        Dataset<Row> rows = evidence.table().rows();
        Bookmark passed = evidence.recall(Memory.class).map(Memory::passed).orElse(null);
        Optional<String> narrowed = evidence.narrowedTo().filter(unused -> uses("slice"));
        Dataset<Row> slice = !uses("slice")
                ? rows
                : narrowed.map(condition -> rows.where(expr(condition)))
                        .orElseGet(() -> evidence.rowsAddedSince(passed));
        Set<LocalDate> days =
                judgesDays() ? evidence.days().judged() : Set.of(evidence.days().newest());
        List<Verdict> verdicts = withViews(
                rows,
                slice,
                bound -> days.stream()
                        .map(day -> verdict(
                                        evidence.collect(counting(rows, bound, day))
                                                .get(0)
                                                .getLong(0),
                                        day)
                                .detail(Verdict.SLICE, narrowed.orElse(null))
                                .build())
                        .toList());
        if (uses("slice")
                && narrowed.isEmpty()
                && verdicts.stream().allMatch(verdict -> verdict.status() == Status.PASS)) {
            evidence.remember(new Memory(evidence.table().bookmark()));
        }
        return verdicts;
    }

    private Verdict.Builder verdict(long rows, LocalDate day) {
        String message = "The query " + config.name() + " on " + table.key() + " returned "
                + (rows == 0 ? "no rows" : Words.count(rows, "row")) + (judgesDays() ? " for " + Words.day(day) : "")
                + (rows == 0 ? "" : " where there should be none");
        return Verdict.of(rows == 0 ? Status.PASS : Status.FAIL, message)
                .about(null, null, judgesDays() ? day : null)
                .offenders(rows)
                .detail("read", "what the query reads");
    }

    /** In brackets, nothing but a query parses. */
    private static Dataset<Row> counting(Dataset<Row> rows, String bound, LocalDate day) {
        String sql = Sql.bind(bound, Map.of("day", "DATE" + Sql.literal(day.toString())));
        return rows.sparkSession().sql("SELECT count(*) FROM (\n" + sql + "\n)");
    }

    private <T> T withViews(Dataset<Row> rows, Dataset<Row> slice, Function<String, T> work) {
        String prefix = "factwatch_" + UUID.randomUUID().toString().replace("-", "") + "_";
        Map<String, Dataset<Row>> views = new HashMap<>(Map.of("table", rows, "slice", slice));
        views.keySet().removeIf(name -> !uses(name));
        try {
            views.forEach((name, view) ->
                    view.where(Scope.of(config.where()).filter()).createOrReplaceTempView(prefix + name));
            return work.apply(Sql.bind(query, Map.of("table", prefix + "table", "slice", prefix + "slice")));
        } finally {
            views.keySet().forEach(name -> rows.sparkSession().catalog().dropTempView(prefix + name));
        }
    }

    /** Without Factwatch there is no slice but the whole table, and the day is the last complete one. */
    @Override
    public Optional<String> plainSql() {
        String rows = config.where() == null
                ? table.table().sql()
                : "(SELECT * FROM " + table.table().sql() + " WHERE " + Sql.bracketed(config.where()) + ")";
        String day = "date_sub(to_date(convert_timezone("
                + Sql.literal(table.policy().zone().getId()) + ", localtimestamp() - INTERVAL "
                + config.lag().toSeconds() + " SECONDS)), 1)";
        return Optional.of(Sql.bind(query, Map.of("table", rows, "slice", rows, "day", day)));
    }

    @Override
    public boolean readsRows() {
        return true;
    }
}
