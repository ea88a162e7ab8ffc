package io.factwatch.profile;

import static io.factwatch.testing.Lab.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.check.Watchlist;
import io.factwatch.config.ConfigFile;
import io.factwatch.job.Factwatch;
import io.factwatch.job.RunSummary;
import io.factwatch.testing.Lab;
import io.factwatch.testing.Reads;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitTest {
    @TempDir
    Path folder;

    private String init(Path tables) {
        return Factwatch.init(Lab.spark(), List.of(tables.toString()), null, step -> {});
    }

    private static void writeTpch(TpchTable<?> table, String types, Path folder) {
        List<String> lines = new ArrayList<>();
        table.createGenerator(0.02, 1, 1).forEach(row -> lines.add(row.toLine()));
        String[] each = types.split(" ", -1);
        String schema = IntStream.range(0, each.length)
                .mapToObj(index -> table.getColumns().get(index).getColumnName() + " " + each[index])
                .collect(joining(", "));
        Lab.spark()
                .read()
                .schema(schema)
                .option("sep", "|")
                .csv(Lab.spark().createDataset(lines, Encoders.STRING()))
                .write()
                .format("delta")
                .save(folder.resolve(table.getTableName()).toString());
    }

    @Test
    void findsTheKeysOfTpchInThreePasses() throws TimeoutException {
        writeTpch(
                TpchTable.LINE_ITEM,
                "long long long int decimal(12,2) decimal(12,2) decimal(12,2) decimal(12,2) string string date date date string string string",
                folder);
        writeTpch(TpchTable.ORDERS, "long long string decimal(12,2) date string string int string", folder);
        StringBuilder config = new StringBuilder();
        assertThat(Reads.during(folder.resolve("lineitem"), () -> config.append(init(folder))))
                .isLessThanOrEqualTo(3);
        assertThat(Watchlist.read(ConfigFile.of(config.toString(), folder)).tables())
                .extracting(table -> table.config().day() + " " + table.config().grain())
                .as(config.toString())
                .containsExactly("l_shipdate [l_orderkey, l_linenumber]", "o_orderdate [o_orderkey]");
        assertThat(config).doesNotContain("WARNING", "grain = off");
    }

    @Test
    void seesThroughLoadTimesAndSurrogatesAndWritesWhatRunAccepts() {
        Lab lab = new Lab(folder);
        String replayed =
                "SELECT *, timestamp_seconds((unix_date(d) + IF(id % 10 = 0, 3, 1)) * 86400L + copy) AS _loaded_at FROM ("
                        + rows(0, 39, "200") + ") LATERAL VIEW explode(sequence(0, IF(id % 100 = 7, 1, 0))) AS copy";
        lab.appendAll(
                "all/feed",
                        "SELECT id AS event_id, d AS event_date, IF(id % 3 = 0, 'DE', 'FR') AS country, IF(id > 3700000, NULL, 1.5) AS refund, _loaded_at FROM ("
                                + replayed + ")",
                "all/sales",
                        "SELECT uuid() AS sale_sk, id DIV 2 AS order_id, id % 2 AS line_no, d AS sold_on FROM ("
                                + replayed + ")",
                "all/customers",
                        "SELECT id AS customer_sk, id DIV 2 AS customer_id, IF(id % 2 = 0, DATE'2020-01-01', DATE'2021-01-01') AS valid_from, IF(id % 2 = 0, DATE'2021-01-01', NULL) AS valid_to,"
                                + " id % 2 = 1 AS is_current FROM range(500)",
                "all/empty", "SELECT 1 AS id LIMIT 0");
        String config = init(lab.path("all"));
        assertThat(config)
                .contains(
                        "grain = [event_id]",
                        "grain = off",
                        "duplicate-rate { max = 2% }",
                        "loaded-at = _loaded_at",
                        "lag = 2d",
                        "segments = [country]",
                        "columns = [refund], lag = 3d",
                        "WARNING: [sale_sk] is unique, but the business key [order_id, line_no] beneath it has 80 surplus rows",
                        "scd2 { natural-key = [customer_id], valid-from = valid_from, valid-to = valid_to, current = is_current }");
        RunSummary run = Factwatch.of(Lab.spark(), Watchlist.read(ConfigFile.of(config, folder)))
                .withClock(Clock.fixed(Lab.night(39), ZoneOffset.UTC))
                .run();
        assertThat(Lab.trouble(run)).isEmpty();
    }
}
