package io.factwatch.job;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.results;
import static io.factwatch.testing.Lab.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Location;
import io.factwatch.profile.Listing;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tables with a random key that are loaded by MERGE and read as large ones. One goes through SQL alone with a change data
 * feed, and one by its log without.
 */
@Tag("slow")
class MergedLoadsTest {
    private static final String CHECKS = """
            , day = d, grain = k, diagnose = off, checks { distribution = off, freshness = off, restatement = off
              total { type = sum, column = amount, baseline = fixed, max = 1000 }
              filled { type = not-null, column = amount } } }
            """;
    private static final String CONFIG =
            "samples = off\ntables.fed { table = merged_fed" + CHECKS + "tables.logged { table = ./logged" + CHECKS;
    private static final List<String> TABLES = List.of("merged_fed", "@logged");

    @TempDir
    Path folder;

    private final SparkSession session = Lab.asIfLarge();

    private Lab lab() {
        return new Lab(folder);
    }

    private static String lines(int first, int last) {
        return "SELECT md5(string(id)) AS k, d, id, CAST(1.1 AS DECIMAL(9, 2)) AS amount FROM ("
                + rows(first, last, "40") + ")";
    }

    private RunSummary after(int night, String statement) {
        lab().sqlAll(TABLES.stream().map(statement::formatted).toArray(String[]::new));
        RunSummary run = lab().at(session, night(night), CONFIG).run();
        assertThat(run.errors()).isEmpty();
        return run;
    }

    private static List<String> grain(RunSummary run) {
        return Stream.of("fed", "logged")
                .map(table -> result(run, table, "grain"))
                .map(grain -> grain.observed().intValue() + " "
                        + grain.details().get("read").replaceAll("the rows added | ?since version \\d+,? ?", ""))
                .toList();
    }

    @Test
    void aCopyThatIsUpdatedBeforeTheRunIsStillFound() {
        Lab lab = lab();
        lab.sql("CREATE TABLE touched USING delta TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')"
                + " AS SELECT *, TIMESTAMP'2026-01-01' AS updated_at FROM (" + lines(0, 1) + ")");
        String config = "samples = off\ntables.t { table = touched, day = d, grain = k, diagnose = off,"
                + " checks { distribution = off, grain.where = \"amount > 0\" } }";
        lab.at(session, night(1), config).run();
        lab.sql("INSERT INTO touched VALUES (md5('1'), DATE'" + day(1) + "', 0, 1, TIMESTAMP'2026-01-02')");
        lab.sql("UPDATE touched SET updated_at = TIMESTAMP'2026-01-03' WHERE id = 0");

        assertThat(result(lab.at(session, night(1), config).run(), "t", "grain").observed())
                .isEqualTo(1);
    }

    @Test
    void theIndexAndTheFeedSpareReadsAndMissNothing() {
        Lab lab = lab();
        String create =
                "CREATE TABLE %s USING delta PARTITIONED BY (d) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true'";
        lab.sqlAll(
                create.formatted("merged_fed") + ", 'delta.enableChangeDataFeed' = 'true') AS " + lines(0, 5),
                create.formatted("@logged") + ") AS " + lines(0, 5));
        assertThat(lab.at(session, night(5), CONFIG).run().exitCode()).isZero();

        RunSummary merged = after(
                6,
                "MERGE INTO %s t USING (" + lines(0, 6) + " WHERE id %% 100000 = 7 OR id > 600000) s ON t.k = s.k"
                        + " WHEN MATCHED THEN UPDATE SET amount = IF(s.id < 200000, NULL, 2.2) WHEN NOT MATCHED THEN INSERT *");
        assertThat(grain(merged)).containsExactly("0 and the key index", "0 and the key index with the keys of 6 days");
        for (String table : List.of("fed", "logged")) {
            assertThat(result(merged, table, "filled").observed()).isEqualTo(2);
            assertThat(lab.lines("SELECT day, observed FROM " + lab.latest()
                            + " WHERE check_name = 'total' AND table_name = '" + table + "' ORDER BY 1"))
                    .isEqualTo(lab.lines("SELECT d, double(sum(amount)) FROM merged_fed GROUP BY d ORDER BY 1"));
        }
        assertThat(results(merged, "fed", "total").getLast().details().get("read"))
                .contains("change data feed shows on 7 days");

        assertThat(Listing.of(session, new Location(lab.path("store").toString()), _ -> false, _ -> false))
                .as("no schema takes the index for a table to watch")
                .hasSize(3)
                .allMatch(entry -> entry.kind() == Listing.Kind.STORE);

        // The index has to learn the row's new day, or the copy below would be looked for on the old one.
        assertThat(grain(after(6, "UPDATE %s SET d = DATE'" + day(4) + "' WHERE id = 3")))
                .allMatch(read -> read.startsWith("0 and the key index with"));
        assertThat(grain(after(
                        7, "INSERT INTO %s " + lines(7, 7) + " UNION ALL SELECT md5('3'), DATE'" + day(7) + "', 0, 1")))
                .containsOnly("1 and the key index with the keys of 3 days");

        // An update that takes another row's key, while the index is gone.
        after(7, "DELETE FROM %s WHERE id = 0");
        after(8, "INSERT INTO %s " + lines(8, 8));
        lab.sql("DELETE FROM @store/key_index WHERE table_name = 'fed'");
        assertThat(grain(after(8, "UPDATE %s SET k = md5('5') WHERE id = 500001")))
                .containsExactly(
                        "1 and the key columns of all older rows, to build the key index",
                        "1 and the key index with the keys of 2 days");
    }
}
