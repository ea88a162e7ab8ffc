package io.factwatch.diagnosis;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Parallel;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each cause is planted in a table of parcels, two commits before the run that finds it. */
@Tag("slow")
class DiagnosisTest {
    private static final Map<String, String> PLANTED = Map.of(
            "identical", "SELECT * FROM (" + parcels(20, 20) + ") WHERE id % 20 = 0",
            "reloaded",
                    "SELECT id, d, depot, stop, kilos, fee, stamp + INTERVAL 1 HOUR AS stamp FROM (" + parcels(18, 19)
                            + ") WHERE id % 20 = 0",
            "rerun", parcels(20, 20),
            "fanned",
                    "SELECT id, d, 'depot ' || copy AS depot, stop, kilos, fee, stamp FROM (" + parcels(20, 20)
                            + ") LATERAL VIEW explode(array('x', 'y')) AS copy WHERE id % 10 = 0",
            "finer",
                    "SELECT id, d, depot, 2 AS stop, kilos + 1 AS kilos, CAST(fee + 1 AS DECIMAL(8, 2)) AS fee, stamp FROM ("
                            + parcels(15, 20) + ") WHERE id % 4 = 0",
            "muddled",
                    "SELECT id, d, depot, stop, kilos + id % 2 AS kilos, CAST(fee + id % 3 AS DECIMAL(8, 2)) AS fee, stamp FROM ("
                            + parcels(20, 20) + ") WHERE id % 5 = 0");

    private static Lab lab;
    private static RunSummary run;

    private static String parcels(int first, int last) {
        return rows(
                first,
                last,
                "200",
                "'depot ' || i % 4 AS depot",
                "1 AS stop",
                "double(i) AS kilos",
                "CAST(i % 7 AS DECIMAL(8, 2)) AS fee",
                "timestamp_seconds(n * 86400) AS stamp");
    }

    @BeforeAll
    static void plant(@TempDir Path folder) {
        lab = new Lab(folder);
        Parallel.map(List.copyOf(PLANTED.keySet()), 2, name -> {
            Stream.of(parcels(0, 20), PLANTED.get(name), parcels(21, 21)).forEach(load -> lab.append(name, load));
            return name;
        });
        lab.appendAll(
                "staging",
                parcels(0, 21) + " AND NOT (n = 21 AND i % 4 = 2)",
                "gold",
                parcels(0, 21) + " AND NOT (n = 21 AND i % 2 = 0)");
        run = lab.run(
                21,
                PLANTED.keySet().stream()
                                .map(
                                        name -> "tables." + name + " { table = ./" + name
                                                + ", day = d, grain = id, checks { null-share = off, distribution = off, fees { type = sum, column = fee } } }\n")
                                .collect(joining())
                        + """
            tables.gold { table = ./gold, day = d, upstream = [silver], segments = [stop], checks.volume.tolerance = 10%, checks.distribution = off }
            tables.silver { table = ./staging, day = d, upstream = [staging], segments = [stop, depot], checks.volume.tolerance = 10%, checks.distribution = off }
            tables.staging { table = ./staging, day = d, checks.volume.tolerance = 10%, checks.distribution = off }
            """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        identical | replay           | the copies are identical
        reloaded  | replay           | differ only in stamp
        rerun     | day_loaded_twice | the whole of 2026-01-25
        fanned    | join_fan_out     | each key has 3 copies that differ only in depot
        finer     | finer_grain      | adding stop makes the key unique
        muddled   | unclear          | Unclear: the copies differ
        """)
    void theCauseAndTheCommitAreNamed(String table, String cause, String evidence) {
        Result grain = result(run, table, "grain");
        assertThat(grain.message()).contains(evidence, "version 1 (WRITE at");
        assertThat(grain.details()).containsEntry("cause", cause).containsEntry("first_bad_version", "1");
        assertThat(lab.lines(
                        "SELECT message, details.cause FROM @store/metrics WHERE check_name = 'grain' AND table_name = '"
                                + table + "'"))
                .containsExactly(grain.message() + " " + cause);
    }

    @Test
    void daysAndOverstatementMatchSql() {
        Map<String, String> details = result(run, "reloaded", "grain").details();
        assertThat(details).containsEntry("days_affected", day(18) + ", " + day(19));
        assertThat(new BigDecimal(details.get("overstated_fee")))
                .isEqualByComparingTo(lab.sql("SELECT sum(fee) FROM (" + PLANTED.get("reloaded") + ")")
                        .get(0)
                        .getDecimal(0));
    }

    @Test
    void theSegmentAndTheFirstLayerAreNamed() {
        assertThat(result(run, "silver", "volume").message())
                .contains("depot = depot 2 explains 100% of the change, with 0 against its usual 50");
        assertThat(result(run, "gold", "volume").details())
                .containsEntry("first_failing_layer", "staging")
                .containsEntry("cause_segment", "none");
    }
}
