package io.factwatch.check;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.results;
import static io.factwatch.testing.Lab.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.factwatch.common.UsageException;
import io.factwatch.config.InvalidConfigException;
import io.factwatch.config.Severity;
import io.factwatch.generate.GeneratedFiles;
import io.factwatch.job.Factwatch;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import io.factwatch.testing.Messages;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The row rules, {@code metric} and {@code rows}, against plain SQL. */
class RowRulesTest {
    private static final String[] COLUMNS = {
        "nullif(i, 1) AS customer",
                "element_at(array('placed', 'shipped', NULL, 'o\\'k', 'Placed'), int(i % 5) + 1) AS status",
                "CAST(i / 2 AS DECIMAL(5, 2)) AS quantity",
        "IF(i = 3, double('NaN'), i) AS weight",
                "element_at(array('DE', 'DEU', 'SE\\n', NULL), int(i % 4) + 1) AS country",
                "timestamp_seconds((20458 + n) * 86400 + i * 3600) AS at"
    };

    /** Each rule's settings, and the rows that break it by SQL written apart from it. */
    private static final Map<String, List<String>> RULES = new TreeMap<>(Map.of(
            "required", List.of("type = not-null, column = CUSTOMER", "customer IS NULL"),
            "known",
                    List.of(
                            "type = accepted-values, column = status, values = [placed, shipped, \"o'k\"]",
                            "status = 'Placed'"),
            "numbers", List.of("type = accepted-values, column = quantity, values = [0.5, 1, 1.50]", "quantity > 1.5"),
            "sane", List.of("type = range, column = quantity, min = 1, max = 9.5", "quantity IN (0.5, 10)"),
            "dated",
                    List.of(
                            "type = range, column = at, min = 2026-01-06, max = 2026-01-08",
                            "to_date(at) NOT BETWEEN '2026-01-06' AND '2026-01-08'"),
            "iso", List.of("type = pattern, column = country, regex = \"[A-Z]{2}\"", "length(country) = 3"),
            "ordered",
                    List.of(
                            "type = rule, must = \"customer > 2 -- why\", where = \"d > '2026-01-05'\"",
                            "customer = 2 AND d > '2026-01-05'")));

    private static final String CONFIG =
            "defaults { owner = o, runbook = r, diagnose = off }\ntables.t { table = ./t, day = d, grain = id, checks { freshness = off, null-share = off, distribution = off, volume = off\n"
                    + RULES.entrySet().stream()
                            .map(rule -> rule.getKey() + " { " + rule.getValue().getFirst() + " }\n")
                            .collect(joining())
                    + """
        heavy { type = range, column = weight, min = 0 }
        sound { type = rule, must = "quantity > 0" }
        some { type = not-null, column = customer, tolerance = 5% }
        few { type = not-null, column = customer, tolerance = 2, block-tolerance = 100 }
        many { type = not-null, column = customer, block-tolerance = 2 }
        wrong { type = rule, must = "quantty > 0" }
        throws { type = rule, must = "1 / (customer - 2) > 0" }
        basket { type = metric, value = "sum(quantity) / count(DISTINCT status)", by = country, baseline = fixed, max = 7, block-max = 7.2 }
        shops { type = references, column = customer, dimension = ./shops, key = id, max = 0% }
        late { type = sql, query = "SELECT id FROM :table WHERE d = :day AND id = 200020" }
        } }
        tables.dayless { table = ./t, checks { freshness = off, required { type = not-null, column = customer } } }""";

    private static Lab lab;
    private static RunSummary run;

    @BeforeAll
    static void judge(@TempDir Path folder) {
        lab = new Lab(folder);
        lab.appendAll(
                "t",
                rows(0, 3, "20", COLUMNS) + " UNION ALL " + rows(1, 1, "1", COLUMNS)
                        + " UNION ALL SELECT 77, NULL, NULL, 'placed', 1.0, 1, 'DE', NULL",
                "shops",
                "SELECT id FROM range(20)");
        lab.run(3, CONFIG);
        lab.append(
                "t",
                "SELECT id, d, customer, status, quantity, weight, country, at FROM (" + rows(4, 4, "20", COLUMNS)
                        + ")");
        run = lab.run(4, CONFIG);
    }

    static Set<String> rules() {
        return RULES.keySet();
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aRuleCountsAndShowsTheRowsOfTheWholeTableThatBreakIt(String rule) {
        List<String> expected =
                lab.lines("SELECT id FROM @t WHERE " + RULES.get(rule).getLast());
        Result result = result(run, "t", rule);
        assertThat(result)
                .extracting(Result::status, Result::observed, Result::day)
                .containsExactly(Status.FAIL, (double) expected.size(), null);
        Messages.assertReadable(result);
        assertThat(result.details().get("read")).startsWith("the 1 day that changed");
        String generated =
                lab.config(CONFIG).table("t").check(rule).check().plainSql().orElseThrow();
        assertThat(lab.lines("SELECT id FROM (" + lab.at(night(4), CONFIG).rowsSql("t", rule)
                        + "\n) UNION ALL SELECT id FROM (" + generated + "\n)"))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(expected.stream(), expected.stream()).toList());
    }

    @Test
    void tolerancesWarnAndBlock() {
        assertThat(Stream.of("sound", "some", "few", "many", "heavy").map(check -> result(run, "t", check)))
                .extracting(Result::status, Result::severity, Result::observed)
                .containsExactly(
                        tuple(Status.PASS, Severity.WARN, 0.0),
                        tuple(Status.FAIL, Severity.WARN, 7.0),
                        tuple(Status.FAIL, Severity.WARN, 7.0),
                        tuple(Status.FAIL, Severity.BLOCK, 7.0),
                        tuple(Status.FAIL, Severity.WARN, 5.0));
        assertThat(result(run, "t", "some").upperBound()).isEqualTo(5);
        assertThat(result(run, "dayless", "required").observed()).isEqualTo(7);
        assertThat(lab.lines(new GeneratedFiles(lab.config(CONFIG)).contents().get("checks/t.some.table.sql")))
                .containsExactly("with a null in customer 7");
    }

    @Test
    void aBadExpressionIsAnErrorOfItsOwnRuleAndValidateFindsIt() {
        assertThat(run.errors()).extracting(Result::checkName).containsExactly("wrong", "throws");
        assertThatThrownBy(() -> lab.at(night(4), CONFIG).validate())
                .isInstanceOfSatisfying(
                        InvalidConfigException.class,
                        invalid -> assertThat(invalid.problems())
                                .singleElement()
                                .asString()
                                .contains("checks.wrong", "quantty"));
    }

    @Test
    void aMetricIsAnyAggregateByDayAndSegment() {
        assertThat(results(run, "t", "basket").stream()
                        .filter(result -> day(4).equals(result.day()))
                        .map(result -> result.observed() + " "
                                + (result.blocks() ? "block" : result.alerts() ? "warn" : "ok")))
                .containsExactlyInAnyOrderElementsOf(lab.lines(
                        "SELECT v, CASE WHEN v > 7.2 THEN 'block' WHEN v > 7 THEN 'warn' ELSE 'ok' END FROM (SELECT double(sum(quantity) / count(DISTINCT status)) AS v FROM @t WHERE d = '"
                                + day(4) + "' GROUP BY country)"))
                .anyMatch(line -> line.endsWith("block"))
                .anyMatch(line -> line.endsWith("ok"));
    }

    @Test
    void rowsShowsDuplicatesOrphansAndTheRowsOfAQuery() {
        Factwatch factwatch = lab.at(night(4), CONFIG);
        Function<String, List<Long>> ids = check -> factwatch.rows("t", check).select("id").collectAsList().stream()
                .map(row -> row.getLong(0))
                .toList();
        assertThat(ids.apply("grain")).containsExactly(100001L, 100001L);
        assertThat(ids.apply("shops")).containsExactlyInAnyOrder(20L, 100020L, 200020L, 300020L, 400020L);
        assertThat(ids.apply("late")).containsExactly(200020L);
        assertThatThrownBy(() -> factwatch.rows("t", "schema"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("no row is to blame");
    }
}
