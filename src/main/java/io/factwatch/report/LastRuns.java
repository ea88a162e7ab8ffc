package io.factwatch.report;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Sql;
import io.factwatch.common.Times;
import io.factwatch.config.Policy;
import io.factwatch.store.StoreViews;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** When each table's jobs last came. It is read once, and spares the report's other queries a pass over the store each. */
final class LastRuns {
    /** The column with the number of each table's newest day that was judged. */
    static final String NEWEST_DAY = "newest_day";

    /** The same for the newest day on which a job ran. */
    static final String NEWEST_RUN_DAY = "newest_run_day";

    private final Map<String, Row> byTable;
    private final Map<String, Policy> policies;

    LastRuns(SparkSession spark, String metrics, ResolvedConfig resolved, Instant now) {
        policies = resolved.tables().stream()
                .collect(toMap(WatchedTable::key, table -> table.config().policy(), (first, second) -> first));
        byTable = spark
                .sql(StoreViews.lastRuns(metrics, StoreViews.clock(now)))
                .selectExpr(
                        "table_name",
                        "last_run",
                        "unix_date(newest_day) AS " + NEWEST_DAY,
                        dayOf("last_at") + " AS " + NEWEST_RUN_DAY,
                        "unix_micros(run_at) AS run",
                        "unix_micros(scan_at) AS scan")
                .collectAsList()
                .stream()
                .collect(toMap(row -> row.getString(0), row -> row));
    }

    /** SQL for the number of the last day that was complete at a time, in a row that is joined to {@link #sql}. */
    static String completeDay(String timestamp) {
        return "("
                + dayOf("from_utc_timestamp(timestamp_seconds(unix_seconds(" + timestamp
                        + ") - runs.lag_seconds), runs.day_zone)")
                + " - 1)";
    }

    /** SQL for the number of a timestamp's day in UTC. */
    private static String dayOf(String timestamp) {
        return "int(unix_seconds(" + timestamp + ") DIV 86400)";
    }

    /** {@code job} is run or scan. */
    Optional<Instant> of(String table, String job) {
        return Optional.ofNullable(byTable.get(table))
                .map(row -> row.<Long>getAs(job))
                .map(Times::instant);
    }

    /** The least value that any table has in a column of days. */
    int oldest(String column) {
        return byTable.values().stream()
                .flatMap(row -> Stream.ofNullable(row.<Integer>getAs(column)))
                .min(Comparator.naturalOrder())
                .orElse(0);
    }

    /** A query for each table's {@code last_run} and its two columns of days, and when its days end. */
    String sql() {
        Stream<String> rows = byTable.values().stream()
                .map(row -> "(" + Sql.literal(row.getString(0)) + ", " + Sql.literal(row.getString(1)) + ", "
                        + row.get(2) + ", " + row.get(3) + ", " + endOfDay(policies.get(row.getString(0))) + ")");
        // VALUES needs a row, and this one joins none.
        return Stream.concat(Stream.of("('', '', 0, 0, 'UTC', 0)"), rows)
                .collect(joining(
                        ", ",
                        "SELECT * FROM VALUES ",
                        " AS runs(table_name, last_run, " + NEWEST_DAY + ", " + NEWEST_RUN_DAY
                                + ", day_zone, lag_seconds)"));
    }

    private static String endOfDay(@Nullable Policy policy) {
        return policy == null
                ? "'UTC', 0"
                : Sql.literal(policy.zone().getId()) + ", " + policy.lag().toSeconds();
    }
}
