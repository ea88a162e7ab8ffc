package io.factwatch.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.factwatch.config.InvalidConfigException;
import io.factwatch.job.AcceptOptions;
import io.factwatch.job.Factwatch;
import io.factwatch.job.RunOptions;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reconciling through whole runs. */
class ReconcileTest {
    private static final String QUIET =
            "volume = off, undated-rows = off, null-share = off, distribution = off, restatement = off, freshness = off";
    private static final RunOptions GOLD = RunOptions.all().withTables("gold");

    @TempDir
    Path folder;

    private static String config(String silver, String gold, String checks) {
        return "tables.silver { " + silver + " }\ntables.gold { " + gold + ", checks { " + QUIET
                + ", schema = off, grain = off, duplicate-rate = off, grain-nulls = off\n" + checks + " } }";
    }

    private static String view(String name, String query) {
        Lab.spark().sql(query).createOrReplaceTempView("layer_" + name);
        return "table = layer_" + name;
    }

    @Test
    void aFailureSaysWhatDiffersAndLastsUntilEitherSideIsRepaired() throws Exception {
        Lab lab = new Lab(folder);
        String rows = "SELECT id + 7700000 AS id, d, 2.50 AS amount FROM (" + Lab.rows(0, 3, "5") + ")";
        lab.appendAll(
                "silver",
                rows,
                "gold",
                "SELECT IF(id = 7800002, 7899999, id) AS id, d, IF(id = 7900001, 2.51, amount) AS amount FROM (" + rows
                        + ")");
        String config = config(
                "table = ./silver, day = d",
                "table = ./gold, day = d, grain = id",
                "same { type = reconcile, source = silver, sums = [amount], severity = block }");
        Function<Integer, Result> night =
                number -> Lab.result(lab.at(Lab.night(number), config).run(GOLD), "gold", "same");

        Result first = night.apply(3);
        assertThat(first.message())
                .startsWith(
                        "gold differs from silver on 2 days (2026-01-06, 2026-01-07): 1 key is missing, 1 key is extra, the total amount is 0.01 higher. Effect: ");
        assertThat(first.details())
                .containsEntry("missing_keys", "1")
                .containsEntry("extra_keys", "1")
                .containsEntry("sum_difference.amount", "0.01");
        assertThat(lab.at(Lab.night(3), config).rows("gold", "same").collectAsList())
                .map(row -> row.mkString(" "))
                .containsExactly(
                        "2026-01-06 extra 7899999 1 0 2.50 null",
                        "2026-01-06 missing 7800002 0 1 null 2.50",
                        "2026-01-07 amount differs 7900001 1 1 2.51 2.50");

        // A retention that comes to cover the days does not close a failure that blocks.
        Result later = Lab.result(
                lab.at(Lab.night(40), config.replace("./silver,", "./silver, retention = 7d,"))
                        .run(GOLD),
                "gold",
                "same");
        assertThat(later.message())
                .startsWith("gold differs from silver on 2 days")
                .contains("past a retention");
        assertThat(later.details()).containsEntry("read", "nothing of gold; nothing of silver");

        lab.at(Lab.night(40), config).accept(AcceptOptions.of("gold", "known"));
        lab.sql("UPDATE @silver SET amount = 2.51 WHERE id = 7900001");
        assertThat(night.apply(41).message()).contains("on 1 day (2026-01-06)", "Accepted: known");

        lab.sql("UPDATE @gold SET id = 7899998 WHERE id = 7899999");
        assertThat(night.apply(42))
                .as("as many keys as were accepted, but another one")
                .matches(Result::alerts);
        assertThat(
                        lab.lines(
                                "SELECT to_json(struct(*)) FROM @store/state UNION ALL SELECT to_json(struct(*)) FROM @store/metrics"))
                .noneMatch(row -> row.matches(".*\\b(7899999|7800002)\\b.*"));

        lab.sql("UPDATE @gold SET id = 7800002 WHERE id = 7899998");
        assertThat(night.apply(43).message())
                .isEqualTo("gold agrees with silver in rows, keys, the total amount on 4 days.");
        assertThat(lab.open()).isEmpty();

        for (File file : lab.path("silver").toFile().listFiles((_, name) -> name.endsWith(".parquet"))) {
            Files.delete(file.toPath());
        }
        assertThat(night.apply(44))
                .matches(result -> result.status() == Status.ERROR)
                .extracting(Result::message)
                .asString()
                .contains("gold", "silver", "missing or unreadable");
    }

    @Test
    void settingsNarrowTheComparisonAndNoDayEscapesIt() {
        Lab lab = new Lab(folder);
        // Silver's orders come at 02:00 UTC, which is the evening before in its zone.
        String silver = view(
                        "silver",
                        "SELECT id AS order_no, timestamp(date_add(d, 1)) + INTERVAL 2 HOURS AS at, 2.5000 AS net FROM ("
                                + Lab.rows(0, 4, "10") + ") UNION ALL VALUES (-1, NULL, 1)")
                + ", day = at, time-zone = America/New_York";
        String gold = view(
                        "gold",
                        "SELECT string(id) AS id, d, 2.50 AS amount FROM (" + Lab.rows(0, 3, "IF(n = 3, 9, 10)")
                                + ") UNION ALL VALUES ('-2', DATE'9999-12-31', 1)")
                + ", day = d, grain = id";
        String dated = "where = \"int(id) > 0\", source-where = \"order_no > 0\"";
        String checks = Stream.of(
                        "all {",
                        "lagging { lag = 1d, " + dated,
                        "tolerant { tolerance = 10%, " + dated,
                        "strict { tolerance = 1, sum-tolerance = 2.49, " + dated,
                        "shifted { source-time-zone = UTC, lag = 1d, where = \"d = '2026-01-05'\", source-where = \"order_no BETWEEN 1 AND 10\"")
                .map(
                        check -> check
                                + "\ntype = reconcile, source = silver, source-key = order_no, sums = amount, source-sums = net }")
                .collect(joining("\n"));
        String daily = view(
                "daily",
                "SELECT d, count(*) AS orders, sum(amount) AS amount FROM layer_gold WHERE d < '2026-01-08' GROUP BY d");
        Factwatch factwatch = lab.at(
                Lab.night(3),
                config(silver, gold, checks) + "\ntables.daily { " + daily + ", day = d, checks { " + QUIET
                        + ", same { type = reconcile, source = gold, compare = sums, sums = [orders, amount], source-sums = [1, amount], source-where = \"d < '2027-01-01'\" } } }");
        RunSummary run = factwatch.run(RunOptions.all().withTables("gold", "daily"));

        assertThat(Lab.trouble(run)).containsExactlyInAnyOrder("all", "strict", "shifted", "same");
        assertThat(Lab.result(run, "gold", "all").message())
                .contains(
                        "on 3 days (the rows without a day, 2026-01-08, 9999-12-31). 2 keys are missing, 1 key is extra, the row count is 1 higher on some days and 2 lower on others",
                        "still within the lag: 2026-01-09");
        assertThat(Lab.result(run, "gold", "lagging").message())
                .contains("on 3 days", "still within the lag: 2026-01-08, 2026-01-09");
        assertThat(Lab.result(run, "gold", "tolerant").message()).contains("Within the tolerance, 1 key is missing");
        assertThat(Lab.result(run, "gold", "shifted").message()).contains("the same keys but on different days");
        assertThat(Lab.result(run, "daily", "same").message())
                .contains("(2026-01-08): the total orders is 9 lower, the total amount is 22.5 lower");
        assertThat(factwatch.rows("gold", "all").select("problem", "id").collectAsList())
                .map(row -> row.mkString(" "))
                .containsExactly("missing -1", "missing 300010", "extra -2");
        assertThat(factwatch.rows("daily", "same").collectAsList())
                .map(row -> row.mkString(" "))
                .containsExactly("2026-01-08 orders differs 0 9 null 9 null 22.50");
    }

    @Test
    void aDayThatFailedIsNotTakenBackIntoTheLag() {
        Lab lab = new Lab(folder);
        String config = config(
                view("empty", "SELECT 1 AS id, DATE'2026-01-05' AS d LIMIT 0") + ", day = d",
                view("ahead", Lab.rows(5, 5, "1")) + ", day = d",
                "reconcile { source = silver }");
        assertThat(Stream.of(2, 4)
                        .map(night ->
                                Lab.trouble(lab.at(Lab.night(night), config).run(GOLD))))
                .allMatch(List.of("reconcile")::equals);
    }

    @Test
    void aWholeSchemaHasNoSource() {
        assertThatThrownBy(() -> new Lab(folder)
                        .config("tables.s.table = s, schemas.g { tables = g, checks.reconcile.source = s }"))
                .hasMessageContaining("not for a whole schema");
    }

    @Test
    void validateFindsWhatOnlyTheTablesShow() {
        String rows = view("timed", "SELECT 1 AS id, now() AS at, 1 AS amount");
        String config = config(rows + ", day = at, time-zone = Asia/Tokyo", rows + ", day = at, grain = id", """
    zones { type = reconcile, source = silver }
    typo { type = reconcile, source = silver, source-key = idd }
    filter { type = reconcile, source = silver, source-time-zone = UTC, source-where = "nope > 0" }
    counted { type = reconcile, source = silver, sums = amount, source-sums = "count(*)" }
    lost { type = reconcile, source = gone }""")
                + "\ntables.gone.table = ./gone";
        assertThatThrownBy(() -> new Lab(folder).at(Lab.night(0), config).validate())
                .hasMessageContainingAll(
                        "gold cuts its timestamps into days in UTC and silver in Asia/Tokyo",
                        "silver cannot be read for the comparison with gold: the table has no column idd. Did you mean id?",
                        "`nope`",
                        "NESTED_AGGREGATE_FUNCTION",
                        "gone cannot be read");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    sums = a                                     | `source` is missing
    source = gold                                | another entry under `tables`. The only choice is silver.
    source = silver, source-key = [a, b]         | as many columns as `key`, which has 1
    source = silver, compare = sums              | name their columns in `sums`
    source = silver, compare = rows, sums = a    | leaves the sums out
    source = silver, tolerance = 0.01            | An amount goes into `sum-tolerance`
    source = silver, sums = a, sum-tolerance = -1 | not negative
    source = silver, sums = "reflect('a', 'b')"  | reflect
    """)
    void aMistakeInTheConfigIsNamed(String settings, String problem) {
        assertThatThrownBy(() -> new Lab(folder)
                        .config(config("table = s", "table = g, grain = id", "reconcile { " + settings + " }")))
                .isInstanceOf(InvalidConfigException.class)
                .hasMessageContaining(problem);
    }
}
