package io.factwatch.check;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.results;
import static io.factwatch.testing.Lab.rows;
import static io.factwatch.testing.Lab.trouble;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.factwatch.job.AcceptOptions;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks whose verdict depends on earlier runs, on the clock or on another table. */
class SignalsTest {
    @TempDir
    Path folder;

    @Test
    void rowCountComparesWithTheCountOnePeriodEarlier() {
        Lab lab = new Lab(folder);
        String config = """
            tables.t { table = ./t, checks { freshness = off
              grew { type = row-count, compare = change, min = 1 }
              week { type = row-count, period = 7d, max = 50% }
              mean { type = row-count, period = 7d, daily = average, min = 0 } } }""";
        lab.append("t", rows(0, 0, "100"));
        assertThat(result(lab.run(0, config), "t", "grew").status()).isEqualTo(Status.NOT_ENOUGH_HISTORY);
        lab.append("t", rows(1, 1, "100"));
        lab.run(0, config);
        assertThat(trouble(lab.run(1, config))).as("the load added no rows").containsExactly("grew");
        lab.append("t", rows(2, 2, "120"));
        RunSummary week = lab.run(7, config);
        assertThat(Stream.of("grew", "week", "mean").map(check -> result(week, "t", check)))
                .extracting(Result::status, Result::observed)
                .containsExactly(
                        tuple(Status.NOT_ENOUGH_HISTORY, null), tuple(Status.FAIL, 0.6), tuple(Status.PASS, 170.0));
    }

    @Test
    void aBlockingLossOutlastsItsDayAndTheStateWhileAnAcceptedTotalStaysAccepted() {
        Lab lab = new Lab(folder);
        String config =
                "tables.t { table = ./t, checks { freshness = off, kept { type = row-count, min = -1%, severity = block }, enough { type = row-count, min = 90 } } }";
        lab.append("t", rows(0, 0, "100"));
        lab.run(0, config);
        lab.sql("DELETE FROM @t WHERE id > 50");
        assertThat(trouble(lab.run(1, config))).containsExactly("enough", "kept");
        lab.at(Lab.night(1), config).accept(AcceptOptions.of("t", "smaller now").withCheck("enough"));
        assertThat(trouble(lab.run(2, config))).containsExactly("kept");
        lab.sql("DELETE FROM @store/state");
        assertThat(trouble(lab.run(3, config))).containsExactly("enough", "kept");
    }

    @Test
    void freshnessFollowsLoadsNotCommitsOrTheFuture() {
        Lab lab = new Lab(folder);
        lab.appendAll(
                "commits",
                rows(0, 0, "5"),
                "times",
                rows(
                        0,
                        4,
                        "5",
                        "timestamp_seconds((20458 + n) * 86400 + 72000) AS at",
                        "IF(n = 4 AND i = 1, TIMESTAMP'2999-01-01', TIMESTAMP'2026-01-01') AS ahead"));
        lab.append("commits", rows(1, 1, "5"));
        Instant loaded = lab.sql("DESCRIBE HISTORY @commits LIMIT 1")
                .get(0)
                .getTimestamp(1)
                .toInstant();
        lab.sql("OPTIMIZE @commits");
        lab.sql("ALTER TABLE @commits SET TBLPROPERTIES ('a' = 'b')");
        RunSummary aged = lab.at(
                        loaded.plus(Duration.ofHours(48)),
                        "tables.aged { table = ./commits, checks.freshness { max-age = 26h, block-max-age = 47h } }, tables.old.table = ./commits")
                .run();
        assertThat(result(aged, "aged", "freshness"))
                .satisfies(stale -> assertThat(stale.observed()).isCloseTo(48, within(0.0001)))
                .extracting(Result::blocks)
                .isEqualTo(true);
        assertThat(result(aged, "old", "freshness").status())
                .as("no history of regular loads")
                .isEqualTo(Status.NOT_ENOUGH_HISTORY);

        // The last load was on Friday evening, and this is early on Monday.
        RunSummary monday = lab.run(6, """
            tables.t { table = ./times, day = d, loaded-at = at, checks { volume = off
              weekend { type = freshness, silent-on = weekends }
              date { type = freshness, column = d, max-age = 54h }
              future { type = freshness, column = ahead, max-age = 5d } } }""");
        assertThat(trouble(monday)).containsExactly("freshness", "future");
    }

    @Test
    void referencesFollowTheDimension() {
        Lab lab = new Lab(folder);
        String config =
                "tables.t { table = ./t, day = d, checks { freshness = off, volume = off, null-share = off, distribution = off, shops { type = references, column = shop, dimension = ./shops, key = id, max = 0% } } }";
        lab.appendAll("t", rows(0, 3, "10", "nullif(i, 1) AS shop"), "shops", "SELECT id DIV 2 AS id FROM range(18)");
        assertThat(result(lab.run(3, config), "t", "shops").observed()).isEqualTo(0.2);
        lab.append("shops", "VALUES 9L, 10L AS t(id)");
        assertThat(results(lab.run(3, config), "t", "shops")).hasSize(4).allMatch(result -> result.observed() == 0);
        lab.sql("DELETE FROM @shops WHERE id = 2");
        assertThat(trouble(lab.run(3, config))).hasSize(4);
    }

    @Test
    void aQuerySeesItsSliceUntilItPasses() {
        Lab lab = new Lab(folder);
        String config =
                "tables.t { table = ./t, day = d, checks { freshness = off, volume = off, positive { type = sql, query = \"SELECT * FROM :slice WHERE x < 0\" }\n"
                        + "daily { type = sql, query = \"SELECT * FROM :table WHERE d = :day AND x = 0\" } } }";
        lab.append("t", rows(0, 3, "5", "1 AS x"), "d");
        assertThat(trouble(lab.run(3, config))).isEmpty();
        lab.append("t", rows(4, 4, "5", "-1 AS x"), "d");
        lab.sql("UPDATE @t SET x = 0 WHERE id = 100001");
        Stream.of("first", "retry")
                .forEach(attempt -> assertThat(trouble(lab.run(4, config)))
                        .as(attempt)
                        .containsExactlyInAnyOrder("positive", "daily " + day(1)));
    }

    @Test
    void segmentsVanishAppearAndAreCapped() {
        Lab lab = new Lab(folder);
        lab.append("t", rows(0, 21, "400", "CASE WHEN n < 21 OR i % 4 > 0 THEN string(i % 4) ELSE 'new' END AS shard"));
        RunSummary run = lab.run(
                21,
                "tables.t { table = ./t, day = d, checks { freshness = off, shards { type = volume, by = shard }, each { type = volume, by = id } } }");
        assertThat(result(run, "t", "volume").status()).isEqualTo(Status.PASS);
        assertThat(results(run, "t", "shards"))
                .extracting(result -> result.segment() + " " + result.status() + " "
                        + result.observed().intValue())
                .containsExactly("0 FAIL 0", "1 PASS 100", "2 PASS 100", "3 PASS 100", "new NOT_ENOUGH_HISTORY 100");
        assertThat(result(run, "t", "each").message()).contains("more than 1,000 values");
    }

    @Test
    void quietDaysAndTodaySoFar() {
        Lab lab = new Lab(folder);
        lab.appendAll(
                "t",
                rows(
                        -14,
                        15,
                        "CASE n WHEN 14 THEN 300 WHEN 15 THEN 100 ELSE 960 END",
                        "timestamp_seconds((20458 + n) * 86400 + i * 89) AS at"),
                "closed",
                "SELECT DATE'" + day(14) + "' AS on_day");
        String table = " { table = ./t, day = at, checks { freshness = off, null-share = off, distribution = off }, ";
        RunSummary run = lab.at(
                        night(14),
                        "tables.plain" + table + "checks.today { type = volume, so-far = on } }\ntables.holiday" + table
                                + "holidays = US }\ntables.listed" + table + "quiet-days = [" + day(14)
                                + "] }\ntables.from_table" + table + "quiet-days-table = ./closed }")
                .run();
        assertThat(run.failures())
                .extracting(Result::tableName, Result::checkName, Result::observed)
                .containsExactly(tuple("plain", "volume", 300.0), tuple("plain", "today", 100.0));
        assertThat(result(run, "plain", "today").expected()).isCloseTo(202, within(1.0));
    }

    @Test
    void aSketchNeverDecidesNearTheLimit() {
        Lab lab = new Lab(folder);
        lab.append(
                "t",
                "SELECT IF(id % 100000 <= 800, id + 800, id) AS id, id % 100000 AS daily, d FROM ("
                        + rows(0, 2, "40000") + ")");
        RunSummary run = lab.run(2, """
            tables.t { table = ./t, day = d, checks { freshness = off, null-share = off, distribution = off
              at { type = duplicate-rate, key = id, max = 2% }
              under { type = duplicate-rate, key = id, max = 1.999% }
              clear { type = duplicate-rate, key = id, max = 10% }
              window { type = duplicate-rate, key = daily, window = 3d, max = 10% } } }""");
        assertThat(Stream.of("at", "under", "clear", "window").map(check -> result(run, "t", check)))
                .extracting(Result::status)
                .containsExactly(Status.PASS, Status.FAIL, Status.PASS, Status.FAIL);
        assertThat(result(run, "t", "under").message()).contains("rate of 2%", "The day before it was");
        assertThat(result(run, "t", "at").details()).containsEntry("method", "exact");
        Map<String, String> window = result(run, "t", "window").details();
        assertThat(window).containsEntry("method", "sketch");
        assertThat(2.0 / 3)
                .isBetween(Double.valueOf(window.get("rate_lower")), Double.valueOf(window.get("rate_upper")));
    }

    @Test
    void eachRuleOfAType2DimensionFailsOnItsOwn() {
        Lab lab = new Lab(folder);
        lab.append("t", """
            VALUES ('good', 1, 'a', 1, 5, false), ('good', 2, 'a', 5, NULL, true), ('surrogate-key', 1, 'a', 1, 5, false), ('surrogate-key', 1, 'a', 5, NULL, true),
              ('version', 1, 'a', 5, 5, false), ('version', 2, 'a', 5, NULL, true), ('one-current-row', 1, 'a', 1, 5, true), ('one-current-row', 2, 'a', 5, NULL, true),
              ('no-overlap', 1, 'a', 1, 6, false), ('no-overlap', 2, 'a', 5, NULL, true) AS t(fault, sk, id, since, until, now)""");
        List<String> rules = List.of("surrogate-key", "version", "one-current-row", "no-overlap");
        RunSummary run = lab.run(
                0,
                "samples = off\ntables.t { table = ./t, checks {\n"
                        + Stream.concat(Stream.of("good"), rules.stream())
                                .map(rule -> rule
                                        + " { type = scd2, surrogate-key = sk, natural-key = id, valid-from = since, valid-to = until, current = now, where = \"fault = '"
                                        + rule + "'\" }")
                                .collect(joining("\n"))
                        + " } }");
        assertThat(run.failures())
                .allMatch(result -> result.blocks()
                        && result.checkName().equals(result.details().get("rule")))
                .hasSameSizeAs(rules);
        assertThat(lab.path("store/duplicate_keys")).doesNotExist();
    }
}
