package io.factwatch.check;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.results;
import static io.factwatch.testing.Lab.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.job.RunOptions;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Explanation;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Figures that are easy to get wrong, each beside a twin, in two runs. */
class FiguresTest {
    private static final String ONLY = "freshness = off, schema = off";
    private static final String CONFIG = """
        tables.types { table = ./types, checks { %1$s
          huge { type = sum, column = big, baseline = fixed, max = 1000 }
          exact { type = sum, column = small, baseline = fixed, max = 0.3 }
          orphan { type = references, column = code, dimension = ./codes, key = id, max = 0%% }
          known { type = references, column = good, dimension = ./codes, key = id, max = 0%% }
          unlike { type = references, column = since, dimension = ./codes, key = id, max = 0%% }
          backwards { type = scd2, natural-key = code, valid-from = since, valid-to = until, severity = warn } } }
        tables.hourly { table = ./hourly, day = d, loaded-at = at, checks { volume = off, null-share = off, distribution = off } }
        tables.current { table = ./hourly_on, day = d, loaded-at = at, checks { volume = off, null-share = off, distribution = off } }
        tables.summary { table = ./summary, day = d, checks { %1$s, null-share = off, distribution = off, total { type = sum, column = n }, sound { type = sum, column = m } } }
        tables.young { table = ./young, day = d, checks { %1$s, null-share = off, distribution = off } }
        tables.widened { table = widened_text, checks.freshness = off }
        tables.silver { table = ./silver, grain = id, diagnose = off, checks { %1$s } }
        tables.gold { table = ./silver, upstream = silver, diagnose = off, checks { %1$s
          unrelated { type = not-null, column = x }, related { type = grain, key = id } } }
        """.formatted(ONLY);

    private static RunSummary run;

    @BeforeAll
    static void judge(@TempDir Path folder) {
        Lab lab = new Lab(folder);
        String hours = "SELECT to_date(at) AS d, at FROM (SELECT timestamp_seconds("
                + night(72).getEpochSecond() + " - (id DIV 3) * 3600) AS at FROM range(%d, 73 * 72))";
        lab.appendAll(
                "types",
                "SELECT CAST(6e19 AS DECIMAL(38, 18)) AS big, CAST(id / 10 AS DECIMAL(38, 18)) AS small, '1234567890123456789' || id AS code, '012345678901234567891' AS good,"
                        + " DATE'2026-01-05' AS since, date_add(DATE'2026-01-05', int(3 - 2 * id)) AS until FROM range(1, 3)",
                "codes",
                "SELECT CAST(12345678901234567891 AS DECIMAL(20, 0)) AS id",
                "hourly",
                hours.formatted(3 * 22),
                "hourly_on",
                hours.formatted(3),
                "summary",
                "SELECT d, IF(d = '" + day(72) + "', 0, m) AS n, m FROM ("
                        + rows(0, 72, "1", "10000 + pmod(hash(n), 200) AS m") + ")",
                "young",
                rows(68, 70, "1000"),
                "silver",
                "VALUES (1, NULL), (1, 5) AS t(id, x)");
        lab.sql("CREATE TABLE widened_text (code VARCHAR(10), item STRUCT<name: VARCHAR(5)>) USING delta");
        lab.at(night(72), CONFIG).run(RunOptions.all().withTables("widened"));
        lab.sql("CREATE OR REPLACE TABLE widened_text (code VARCHAR(40), item STRUCT<name: VARCHAR(5)>) USING delta");
        run = lab.run(72, CONFIG);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        types,   huge,      FAIL,  1.2e20
        types,   exact,     PASS,  0.3
        types,   orphan,    FAIL,  0.5
        types,   known,     PASS,  0
        types,   unlike,    ERROR,
        hourly,  freshness, FAIL,  22
        current, freshness, PASS,  1
        summary, total,     FAIL,  0
        young,   volume,    FAIL,  0
        widened, schema,    FAIL,  1
        """)
    void givesTheRightAnswer(String table, String check, Status status, Double observed) {
        Result result = result(run, table, check);
        assertThat(result.status()).as(result.message()).isEqualTo(status);
        assertThat(result.observed()).isEqualTo(observed);
    }

    @Test
    void itSaysWhatIsWrong() {
        assertThat(result(run, "types", "unlike").message()).contains("since (date)", "id (decimal(20,0))");
        assertThat(result(run, "widened", "schema").message()).contains("code changed from varchar(10) to varchar(40)");
        assertThat(result(run, "summary", "sound").status()).isEqualTo(Status.PASS);
        assertThat(results(run, "types", "backwards"))
                .filteredOn(Result::alerts)
                .extracting(result -> Explanation.of(result).headline())
                .containsExactly("types has 1 version whose until is before its since.");
    }

    @Test
    void onlyARelatedFailureUpstreamIsBlamed() {
        assertThat(Stream.of("related", "unrelated")
                        .map(check -> result(run, "gold", check).details().get("first_failing_layer")))
                .containsExactly("silver", "gold");
    }
}
