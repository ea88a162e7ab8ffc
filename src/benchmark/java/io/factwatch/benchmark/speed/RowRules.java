package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.Stopwatch.print;
import static io.factwatch.benchmark.speed.Stopwatch.requireSame;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.factwatch.job.Factwatch;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** Twenty row rules on the order lines, in one run and as one query each. Three of them fail. The run has its default checks too. */
final class RowRules {
    /** Each rule as config, and the condition for its offending rows as dbt would test it. */
    private static final List<List<String>> RULES = List.of(
            List.of("type = not-null, column = order_id", "order_id IS NULL"),
            List.of("type = not-null, column = uid", "uid IS NULL"),
            List.of("type = not-null, column = customer_id", "customer_id IS NULL"),
            List.of("type = not-null, column = amount", "amount IS NULL"),
            List.of("type = not-null, column = fx_rate", "fx_rate IS NULL"),
            List.of(
                    "type = accepted-values, column = country, values = [DE, FR, NL, SE, US]",
                    "country NOT IN ('DE', 'FR', 'NL', 'SE', 'US')"),
            List.of(
                    "type = accepted-values, column = line_number, values = [1, 2, 3, 4]",
                    "line_number NOT IN (1, 2, 3, 4)"),
            List.of(
                    "type = accepted-values, column = country, values = [DE, FR], where = \"amount = 7\"",
                    "amount = 7 AND country NOT IN ('DE', 'FR')"),
            List.of("type = range, column = amount, min = 0, max = 10000", "amount < 0 OR amount > 10000"),
            List.of("type = range, column = fx_rate, min = 0.5, max = 2", "fx_rate < 0.5 OR fx_rate > 2"),
            List.of("type = range, column = order_id, min = 0", "order_id < 0"),
            List.of("type = range, column = customer_id, min = -1", "customer_id < -1"),
            List.of("type = range, column = order_date, min = 2020-01-01", "order_date < DATE'2020-01-01'"),
            List.of("type = pattern, column = country, regex = \"[A-Z]{2}\"", "country NOT RLIKE '^[A-Z]{2}$'"),
            List.of("type = pattern, column = uid, regex = \"[0-9A-F]{32}\"", "uid NOT RLIKE '^[0-9A-F]{32}$'"),
            List.of("type = rule, must = \"amount * fx_rate < 20000\"", "NOT (amount * fx_rate < 20000)"),
            List.of("type = rule, must = \"customer_id <> 0\"", "NOT (customer_id <> 0)"),
            List.of("type = rule, must = \"length(uid) = 32\"", "NOT (length(uid) = 32)"),
            List.of(
                    "type = rule, must = \"country <> 'US' OR amount < 9500\"",
                    "NOT (country <> 'US' OR amount < 9500)"),
            List.of("type = rule, must = \"amount > 0 OR line_number > 1\"", "NOT (amount > 0 OR line_number > 1)"));

    private static final String CHECKS = IntStream.range(0, RULES.size())
            .mapToObj(index -> "r" + index + " { " + RULES.get(index).getFirst() + " }")
            .collect(joining("\n", "checks {\n", "\n}"));

    private final SparkSession spark;
    private final OrderLines table;
    private final Stopwatch run = Stopwatch.cold();
    private final Stopwatch queries = Stopwatch.cold();

    RowRules(SparkSession spark, OrderLines table) {
        this.spark = spark;
        this.table = table;
    }

    void compare() {
        monitor().run();
        for (int night = 0; night < Stopwatch.REPETITIONS; night++) {
            table.loadDay();
            RunSummary ours = run.time(() -> monitor().run());
            requireSame(PlainSql.Answer.duplicates(ours, "t"), 0L);
            if (Stopwatch.isPeerNight(night)) {
                requireSameOffenders(ours);
            }
        }
        print("`run` by name with 20 row rules", run, "one query for each", queries.median(), "");
    }

    private Factwatch monitor() {
        return table.monitor("rules", OrderLines.TEXT_AND_NUMBER, CHECKS);
    }

    private void requireSameOffenders(RunSummary summary) {
        Map<String, Result> ours =
                summary.results().stream().collect(toMap(Result::checkName, result -> result, (_, newer) -> newer));
        requireSame(
                IntStream.range(0, RULES.size())
                        .mapToObj(index -> ours.get("r" + index).observed().longValue())
                        .toList(),
                queries.time(() -> RULES.stream()
                        .map(rule -> spark.sql("SELECT count(*) FROM " + table.sql() + " WHERE " + rule.getLast())
                                .first()
                                .getLong(0))
                        .toList()));
    }
}
