package io.factwatch.benchmark.speed;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The default checks as a team would write them in SQL, on the relation {@code rows}. */
record PlainSql(SparkSession spark, OrderLines table, List<String> key, String rows, Supplier<LocalDate> lastDay) {
    PlainSql(SparkSession spark, OrderLines table, List<String> key) {
        this(spark, table, key, table.sql(), table::lastDay);
    }

    /** What every side has to agree on. */
    record Answer(long duplicatedKeys, long nullKeys, long rowsOfDay, long nullRatesOfDay) {
        static Answer of(RunSummary run, String table) {
            Map<String, Result> byCheck = run.results().stream()
                    .filter(result -> result.tableName().equals(table)
                            && (result.columnName() == null
                                    || result.columnName().equals("fx_rate")))
                    .collect(toMap(Result::checkName, result -> result, (older, newer) -> newer));
            double rows = byCheck.get("volume").observed();
            return new Answer(
                    duplicates(run, table),
                    byCheck.get("grain-nulls").observed().longValue(),
                    (long) rows,
                    Math.round(byCheck.get("null-share").observed() * rows));
        }

        static long duplicates(RunSummary run, String table) {
            if (!run.errors().isEmpty() || !run.problems().isEmpty()) {
                throw new IllegalStateException(run.cause());
            }
            return run.results().stream()
                    .filter(result -> result.tableName().equals(table)
                            && result.checkName().equals("grain"))
                    .findFirst()
                    .orElseThrow()
                    .observed()
                    .longValue();
        }
    }

    static String groupBy(String rows, List<String> key) {
        return "SELECT count(*) FROM (SELECT 1 FROM " + rows + " GROUP BY " + String.join(", ", key)
                + " HAVING count(*) > 1)";
    }

    long duplicatedKeys() {
        return first(groupBy(rows, key)).getLong(0);
    }

    /** The checks besides the grain, one query each. Null shares are of the last day alone unless {@code allDays}. */
    Answer rest(long duplicatedKeys, boolean allDays) {
        long nullKeys = first("SELECT count(*) FROM " + rows + " WHERE "
                        + key.stream().map(name -> name + " IS NULL").collect(joining(" OR ")))
                .getLong(0);
        String since = " FROM " + rows + " WHERE order_date >= date_sub(DATE'" + lastDay.get()
                + "', %d) GROUP BY order_date ORDER BY order_date DESC";
        long rowsOfDay =
                first("SELECT count(*)" + since.formatted(allDays ? 9_999 : 28)).getLong(0);
        String nulls = Arrays.stream(table.rows().columns())
                .map(name -> "count_if(" + name + " IS NULL) AS " + name + "_")
                .collect(joining(", "));
        long nullRates =
                first("SELECT " + nulls + since.formatted(allDays ? 9_999 : 0)).getAs("fx_rate_");
        first("DESCRIBE HISTORY " + table.sql() + " LIMIT 1");
        return new Answer(duplicatedKeys, nullKeys, rowsOfDay, nullRates);
    }

    /** Compares the rows and the missing rates of every day that the run reports, since a load may change older days. */
    void requireSameDays(RunSummary run) {
        List<Result> reported = run.results().stream()
                .filter(result -> result.day() != null && result.observed() != null)
                .filter(result -> result.checkName().equals("volume")
                        || (result.checkName().equals("null-share") && "fx_rate".equals(result.columnName())))
                .toList();
        LocalDate oldest =
                reported.stream().map(Result::day).min(LocalDate::compareTo).orElseThrow();
        Map<String, Row> byDay = spark
                .sql("SELECT string(order_date), count(*), count_if(fx_rate IS NULL) FROM " + rows
                        + " WHERE order_date >= DATE'" + oldest + "' GROUP BY order_date")
                .collectAsList()
                .stream()
                .collect(toMap(row -> row.getString(0), row -> row));
        for (Result result : reported) {
            Row day = byDay.get(result.day().toString());
            boolean volume = result.checkName().equals("volume");
            Stopwatch.requireSame(
                    Math.round(result.observed() * (volume ? 1 : day.getLong(1))), day.getLong(volume ? 1 : 2));
        }
    }

    /** Only reading and hashing the key. */
    long floor() {
        return first("SELECT bit_xor(xxhash64(" + String.join(", ", key) + ")) FROM " + table.sql())
                .getLong(0);
    }

    private Row first(String query) {
        return spark.sql(query).collectAsList().get(0);
    }
}
