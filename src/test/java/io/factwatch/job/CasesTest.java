package io.factwatch.job;

import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.results;
import static io.factwatch.testing.Lab.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.factwatch.check.Status;
import io.factwatch.config.InvalidConfigException;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import io.factwatch.testing.Messages;
import java.nio.file.Path;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs that other tools get wrong, all judged in one run. Day 35 is the sixth Monday. */
class CasesTest {
    private static final String ONLY = "freshness = off, schema = off, ";
    private static final String CONFIG = """
        tables.keys { table = ./keys, grain = [a, b], checks { %1$s
          grain { where = "c = 1" }, grain-nulls { where = "c = 1" }
          twice { type = grain, where = "c = 2" }, twice-nulls { type = grain-nulls, where = "c = 2" }
          lookalikes { type = duplicate-rate, where = "c = 3", max = 0%% }
          rate { type = duplicate-rate, where = "c = 4", max = 2%% } } }
        tables.names { table = ./names, day = DAY, grain = [fingerprint, "a.b"], checks { %1$s null-share = off, distribution = off
          deleted { type = null-share, column = IsDeleted, max = 1%% }
          odd { type = null-share, columns = [value, "x y`z", copies, nested.inner], by = segment, max = 0%% }
          clean { type = duplicate-rate, max = 0.001%% }
          nothing { type = null-share, column = value, where = "value < 0", max = 1%% }
          throws { type = value-share, predicate = "assert_true(secret = 'x', concat('bad \\"', secret, '\\"')) IS NULL", max = 1%% }
          unknown { type = sum, column = valeu } } }
        tables.empty { table = ./empty, loaded-at = at }
        tables.empty_aged { table = ./empty, checks.freshness.max-age = 26h }
        tables.missing { table = ./missing, grain = id }
        tables.weeks { table = ./weeks, day = d, checks { %1$s null-share = off, distribution = off, volume = off
          rise { type = volume, where = "s = 'rise'", baseline = same-weekday, weeks = 3, tolerance = 20%% }
          wide { type = volume, where = "s = 'wide'", baseline = same-weekday, deviations = 3 }
          steady { type = volume, where = "s = 'steady'", baseline = mad }
          halved { type = volume, where = "s = 'halved'", baseline = mad }
          young { type = volume, where = "s = 'young'", by = s } } }
        tables.strays { table = ./strays, day = d, checks { %1$s null-share = off, distribution = off } }
        """.formatted(ONLY);

    private static Lab lab;
    private static RunSummary run;

    @BeforeAll
    static void judge(@TempDir Path folder) {
        lab = new Lab(folder);
        lab.sql(
                "CREATE TABLE @names USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS SELECT d AS day, id AS fingerprint, 1 AS `a.b`, CAST(NULL AS INT) AS ISDELETED,"
                        + " id AS value, 1 AS `x y``z`, 1 AS copies, 's' AS segment, struct(IF(id % 2 = 0, 1, NULL) AS inner) AS nested, 'hunter2' AS secret FROM ("
                        + rows(35, 35, "2414") + ")");
        lab.appendAll(
                "keys",
                "VALUES (1, 'a', NULL), (1, 'b', NULL), (2, '1', NULL), (2, '1', NULL), (3, NULL, '1'), (3, '', '1'), (3, 'ab', 'c'), (3, 'a', 'bc'), (3, NULL, 'a'), (3, 'a', NULL),"
                        + " (4, 'a', ''), (4, 'a', ''), (4, 'b', ''), (4, 'b', ''), (4, 'b', '') AS t(c, a, b)",
                "empty",
                "SELECT current_timestamp() AS at LIMIT 0",
                "weeks",
                String.join(
                        " UNION ALL ",
                        rows(
                                0,
                                35,
                                "CASE n WHEN 21 THEN 101 WHEN 28 THEN 99 WHEN 35 THEN 125 ELSE 100 END",
                                "'rise' AS s"),
                        rows(0, 35, "CASE n WHEN 7 THEN 20 WHEN 21 THEN 180 WHEN 35 THEN 0 ELSE 100 END", "'wide'"),
                        rows(0, 35, "IF(n = 35, 1001, 1000)", "'steady'"),
                        rows(0, 35, "IF(n = 35, 500, 1000)", "'halved'"),
                        rows(27, 35, "100", "'young'")),
                "strays",
                rows(0, 35, "100") + " UNION ALL VALUES (1, DATE'0001-01-01'), (2, DATE'9999-12-31'), (3, NULL)");
        run = lab.run(35, CONFIG);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        keys,       grain,        PASS,    0
        keys,       grain-nulls,  FAIL,    2
        keys,       twice,        FAIL,    1
        keys,       twice-nulls,  FAIL,    2
        keys,       lookalikes,   PASS,    0
        keys,       rate,         FAIL,    0.6
        names,      grain,        PASS,    0
        names,      clean,        PASS,    0
        names,      deleted,      FAIL,    1
        names,      nothing,      NO_DATA,
        names,      throws,       ERROR,
        names,      unknown,      ERROR,
        empty,      freshness,    FAIL,
        empty_aged, freshness,    FAIL,
        missing,    grain,        ERROR,
        weeks,      rise,         FAIL,    125
        weeks,      wide,         FAIL,    0
        weeks,      steady,       PASS,    1001
        weeks,      halved,       FAIL,    500
        weeks,      young,        NOT_ENOUGH_HISTORY, 100
        strays,     volume,       PASS,    100
        strays,     undated-rows, FAIL,    1
        """)
    void givesTheRightAnswer(String table, String check, Status status, Double observed) {
        Result result = result(run, table, check);
        assertThat(result.status()).as(result.message()).isEqualTo(status);
        assertThat(result.observed()).isEqualTo(observed);
    }

    @Test
    void anyLegalColumnNameWorks() {
        assertThat(results(run, "names", "odd"))
                .extracting(Result::columnName, Result::observed)
                .containsExactly(
                        tuple("value", 0.0), tuple("x y`z", 0.0), tuple("copies", 0.0), tuple("nested.inner", 0.5));
    }

    @Test
    void errorsNameTheirCauseButNoRowValue() {
        assertThat(result(run, "names", "unknown").message()).contains("no column valeu. Did you mean value? Effect: ");
        assertThat(run.errors()).allSatisfy(Messages::assertReadable);
        assertThat(result(run, "missing", "grain").message()).contains("missing");
        assertThat(lab.lines("SELECT message, details FROM @store/metrics"))
                .noneMatch(line -> line.contains("hunter2"));
    }

    @Test
    void aBlockingFailureWinsOverAnError() {
        assertThat(run.exitCode()).isEqualTo(1);
        assertThatThrownBy(run::throwIfFailed).hasMessageContaining("1 duplicated key");
    }

    @Test
    void whatARunReturnsIsWhatItStored() {
        assertThat(lab.lines("SELECT message FROM @store/metrics WHERE details.history IS NULL"))
                .containsExactlyInAnyOrderElementsOf(
                        run.results().stream().map(Result::message).toList());
        assertThat(lab.open()).hasSize(run.failures().size() + run.errors().size());
        assertThat(run.results())
                .filteredOn(result -> result.status() != Status.ERROR)
                .allSatisfy(result -> assertThat(result.details()).containsKey("read"));
    }

    @Test
    void everyColumnOfTheMetricsTableHasAComment() {
        assertThat(Lab.spark().sql(lab.expand("TABLE @store/metrics")).schema().fields())
                .allMatch(field -> field.getComment().isDefined())
                .extracting(StructField::name)
                .startsWith(run.results().get(0).columns().keySet().toArray(String[]::new));
    }

    @Test
    void keyValuesGoOnlyToTheirOwnTable() {
        assertThat(lab.lines("SELECT check_name, key.a, key.b, copies FROM @store/duplicate_keys"))
                .containsExactly("twice 1 null 2");
    }

    @Test
    void validateNamesWhatTheSchemasContradict() {
        assertThatThrownBy(() -> lab.at(Lab.night(35), CONFIG).validate())
                .isInstanceOfSatisfying(
                        InvalidConfigException.class,
                        invalid -> assertThat(invalid.problems())
                                .satisfiesExactly(
                                        problem -> assertThat(problem)
                                                .contains(
                                                        "config:14: tables.names.checks.unknown",
                                                        "Did you mean value?"),
                                        problem -> assertThat(problem).contains("tables.missing.table")));
    }
}
