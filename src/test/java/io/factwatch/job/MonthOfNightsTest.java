package io.factwatch.job;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.rows;
import static io.factwatch.testing.Lab.trouble;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.testing.Frames;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life of failures over a month, with retries, missed nights, late loads, repairs and a removed check. */
@Tag("slow")
class MonthOfNightsTest {
    private static final String TABLE = "tables.t { table = ./t, day = d, grain = id, checks { freshness = off, %s } }";
    private static final String WITH_TOTAL = TABLE.formatted("total { type = sum, column = x, min = 1 }");

    private Lab lab;
    private String config = WITH_TOTAL;

    private void load(int day, int count) {
        lab.append("t", rows(day, day, String.valueOf(count), "1 AS x"));
    }

    private void expect(int night, int exitCode, String... failures) {
        RunSummary summary = lab.run(night, config);
        assertThat(trouble(summary)).as("night " + night).containsExactlyInAnyOrder(failures);
        assertThat(summary.exitCode()).isEqualTo(exitCode);
    }

    @Test
    void failuresOpenAndCloseAsTheyShould(@TempDir Path folder) {
        lab = new Lab(folder);
        lab.append("t", rows(0, 34, "IF(n = 20, 3, 100)", "1 AS x"));
        expect(34, 0);
        assertThat(lab.open()).as("history never alerts").isEmpty();

        shortLoadIsRetriedAndRepaired();
        missedNightsAreCaughtUp();
        duplicatesBlockUntilTheyAreGone();
        errorsAndRemovedChecksAreRetired();
        housekeepingIsNoIncident();
        for (int night = 48; night < 67; night++) {
            load(night, 100);
            expect(night, 0);
        }

        assertThat(lab.open()).isEmpty();
        new Frames()
                .assertDataFrameNoOrderEquals(
                        Lab.spark()
                                .sql(
                                        lab.expand(
                                                "SELECT d AS day, nullif(double(count(*)), 0) AS observed FROM @t GROUP BY d ORDER BY d")),
                        Lab.spark()
                                .sql("SELECT date_add(day, 0) AS day, observed + 0 AS observed FROM " + lab.latest()
                                        + " WHERE check_name = 'volume' AND observed > 0 ORDER BY day"));
        assertThat(lab.sql("DESCRIBE DETAIL @store/metrics").get(0).<Long>getAs("numFiles"))
                .as("the store has tidied itself")
                .isLessThan(10);
        assertThat(lab.sql("SELECT count(*) FROM @store/state").get(0).getLong(0))
                .isLessThan(80);
        assertThat(lab.at(night(67), config).incidents().list())
                .allMatch(incident -> incident.closedAt() != null)
                .filteredOn(incident -> incident.check().equals("grain"))
                .singleElement()
                .extracting(Incident::days)
                .as("the days of the two copies")
                .isEqualTo(List.of(day(10), day(41)));
    }

    private void shortLoadIsRetriedAndRepaired() {
        load(35, 10);
        expect(35, 0, "volume " + day(35), "total x " + day(35));
        String everything = "SELECT check_name, column_name, day, status, observed, expected FROM " + lab.latest()
                + " ORDER BY 1, 2, 3";
        List<String> before = lab.lines(everything);
        expect(35, 0, "volume " + day(35), "total x " + day(35));
        assertThat(lab.lines(everything)).as("a retry changes nothing").isEqualTo(before);

        load(36, 100);
        RunSummary early = lab.at(night(36).minus(Duration.ofHours(2)), config).run();
        assertThat(trouble(early)).isEmpty();
        assertThat(lab.open())
                .as("not yet 24 hours old")
                .containsExactlyInAnyOrder("t volume " + day(35), "t total " + day(35));

        lab.append("t", rows(35, 35, "100", "1 AS x") + " AND i > 10");
        assertThat(Lab.result(lab.run(36, config), "t", "grain").details().get("read"))
                .startsWith("the rows added since");
        assertThat(lab.lines("SELECT observed, status FROM " + lab.latest() + " WHERE check_name = 'volume' AND day = '"
                        + day(35) + "'"))
                .containsExactly("100.0 pass");
        assertThat(lab.open()).isEmpty();
    }

    private void missedNightsAreCaughtUp() {
        load(38, 100);
        expect(39, 0, "volume " + day(37), "total x " + day(37), "volume " + day(39), "total x " + day(39));
        load(40, 100);
        expect(40, 0);
        assertThat(lab.open())
                .as("a later day's run has come and 24 hours have passed")
                .isEmpty();
    }

    private void duplicatesBlockUntilTheyAreGone() {
        lab.append("t", rows(41, 41, "99", "1 AS x") + " UNION ALL SELECT 1000001, DATE'" + day(41) + "', 1");
        expect(41, 1, "grain");
        load(42, 100);
        expect(42, 1, "grain");
        load(43, 100);
        assertThat(lab.at(night(43), config)
                        .run(RunOptions.all().withSlice("d = '" + day(43) + "'"))
                        .exitCode())
                .as("a slice clears no wider failure")
                .isEqualTo(1);
        assertThat(lab.open()).containsExactly("t grain");
        lab.sql("DELETE FROM @t WHERE id = 1000001 AND d = '" + day(41) + "'");
        load(44, 100);
        expect(44, 0);
    }

    private void errorsAndRemovedChecksAreRetired() {
        load(45, 100);
        config = TABLE.formatted("total { type = sum, column = gone }");
        assertThat(lab.run(45, config).exitCode()).isEqualTo(3);
        assertThat(lab.open()).containsExactly("t total");
        load(46, 100);
        config = TABLE.formatted("");
        expect(46, 0);
        assertThat(lab.lines("SELECT DISTINCT check_name FROM " + lab.latest()))
                .containsExactlyInAnyOrder(
                        "grain", "grain-nulls", "volume", "null-share", "restatement", "distribution", "schema");
    }

    private void housekeepingIsNoIncident() {
        lab.sql("DELETE FROM @t WHERE d < '" + day(3) + "' OR d = '" + day(30) + "'");
        load(47, 100);
        expect(47, 0, "volume " + day(30), "restatement");
        lab.at(Lab.night(47), config)
                .accept(AcceptOptions.of("t", "that day was a test").withCheck("restatement"));
    }
}
