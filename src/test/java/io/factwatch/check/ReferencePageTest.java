package io.factwatch.check;

import static io.factwatch.testing.Lab.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.type.CheckTypes;
import io.factwatch.job.RunOptions;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Explanation;
import io.factwatch.testing.Lab;
import io.factwatch.testing.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every example of docs/checks.md, on a sound table and on a broken one, as the contract of every check type. */
class ReferencePageTest {
    private static final String[] COLUMNS = {
        "n * 100000 + i AS order_id",
        "1 AS line_number",
        "date_add(DATE'2026-01-05', int(n)) AS order_date",
        "timestamp_seconds((20458 + n) * 86400 + i * 400) AS ordered_at",
        "timestamp_seconds((20459 + n) * 86400) AS _loaded_at",
        "IF(i % 2 = 0, 'DE', 'SE') AS country",
        "i % 10 AS customer_id",
        "IF(i % 100 = 0, 'CANCELLED', 'PAID') AS status",
        "1.5 AS fx_rate",
        "10.0 AS amount",
        "DATE'2026-01-01' AS valid_from",
        "CAST(NULL AS DATE) AS valid_to",
        "true AS is_current"
    };

    private static RunSummary run;
    private static ResolvedConfig config;

    @BeforeAll
    static void runExamples(@TempDir Path folder) throws IOException {
        Lab lab = new Lab(folder);
        String examples = Pattern.compile("(?s)```hocon\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/checks.md")))
                .results()
                .map(match -> match.group(1))
                .collect(joining());
        lab.appendAll("sound", rows(0, 36, "200", COLUMNS), "customers", "SELECT id AS customer_id FROM range(10)");
        lab.copy("sound", "broken");
        lab.sql(
                "CREATE OR REPLACE TABLE @broken_later USING delta AS "
                        + "SELECT id, d, order_id, line_number, order_date, ordered_at, _loaded_at, country, customer_id, status, double(fx_rate) AS fx_rate, amount, valid_from, valid_to, is_current FROM @sound"
                        + " WHERE d < '2026-02-08' UNION ALL SELECT 1, NULL, 1, NULL, IF(id = 0, NULL, DATE'2026-02-09'), IF(id = 0, NULL, TIMESTAMP'2026-02-09'), NULL, 'de', 99, IF(id = 1, 'GONE', 'CANCELLED'), NULL, -1.0, NULL, NULL, true FROM range(40)");
        Files.createDirectories(lab.path("checks"));
        Files.writeString(lab.path("checks/no_negative_amounts.sql"), "SELECT * FROM :slice WHERE amount < 0;\n");
        String table =
                " day = ordered_at, grain = [order_id, line_number], loaded-at = _loaded_at, diagnose = off, checks {\n"
                        + examples.replace("gold.dim_customer", "./customers").replace("test.fct_order_line", "./sound")
                        + "} }\n";
        String body = "tables.silver_lines { table = ./sound, day = ordered_at }\ntables.sound { table = ./sound,"
                + table + "tables.broken { table = ./broken," + table;
        config = lab.config(body);
        lab.at(Lab.night(35), body).validate();
        lab.at(Lab.night(34), body).run(RunOptions.all().withTables("broken"));
        lab.sql("CREATE OR REPLACE TABLE @broken USING delta AS TABLE @broken_later");
        run = lab.at(Lab.night(35), body).run(RunOptions.all().withTables("sound", "broken"));
    }

    static Set<String> types() {
        return CheckTypes.names();
    }

    @Test
    void everyExamplePassesOnASoundTable() {
        assertThat(run.errors()).isEmpty();
        assertThat(run.failures())
                .filteredOn(result -> result.tableName().equals("sound"))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("types")
    void everyTypeCanFailAndThenSaysWhatIsWrongAndWhatToDo(String type) {
        assertThat(config.table("broken").checks())
                .anyMatch(check -> check.config().type().equals(type));
        assertThat(run.failures())
                .filteredOn(result -> result.tableName().equals("broken")
                        && result.checkType().equals(type))
                .isNotEmpty()
                .allSatisfy(failure -> {
                    Messages.assertReadable(failure);
                    // No launcher started this run, so the next step is SQL.
                    assertThat(Lab.spark()
                                    .sql(Explanation.of(failure).nextStep())
                                    .takeAsList(1))
                            .isNotEmpty();
                    assertThat(failure.observed()).isNotNull();
                    assertThat(failure.details()).containsKey("read");
                });
    }
}
