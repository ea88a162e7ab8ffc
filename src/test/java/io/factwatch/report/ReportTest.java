package io.factwatch.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.Json;
import io.factwatch.testing.Lab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path folder;

    private static JsonNode figures(String page, String table) {
        return data(page, table, "figures");
    }

    private static JsonNode data(String page, String table, String name) {
        String escaped = StringUtils.substringBetween(
                StringUtils.substringAfter(page, "id=\"table-" + table + "\""), "data-" + name + "=\"", "\"");
        return Json.read(StringEscapeUtils.unescapeHtml4(escaped), JsonNode.class);
    }

    /** The first day, and the state of each day from then on. */
    private static String calendar(String page, String table) {
        JsonNode days = data(page, table, "days");
        return (days.path("first").asLong() - Lab.DAY_ZERO.toEpochDay()) + " "
                + days.path("calendar").asText();
    }

    private static String words(String page, String section) {
        return StringEscapeUtils.unescapeHtml4(
                        StringUtils.substringBetween(page, "<section id=\"" + section + "\"", "</section>")
                                .replaceAll("<[^>]*>", " "))
                .replaceAll("\\s+", " ");
    }

    /** Each chart or row of the heat map as its title, its number of days and the days that failed. */
    private static List<String> drawn(JsonNode series) {
        return StreamSupport.stream(series.spliterator(), false)
                .map(each ->
                        each.path("title").asText() + " " + each.path("days").size() + " " + each.path("failed"))
                .toList();
    }

    @Test
    void anOldStoreShowsItsLastYearAndEveryFailureInIt() {
        Lab lab = new Lab(folder);
        String config = "tables.t { table = ./t, day = d, checks { freshness = off, null-share.max = 30% } }";
        lab.append(
                "t", Lab.rows(0, 500, "10", "IF(n = 300 OR i = 1, NULL, 1) AS broke", "IF(i = 1, NULL, 1) AS steady"));
        lab.run(500, config);

        JsonNode figures = figures(Report.ofStore(Lab.spark(), lab.config(config), Lab.night(500), false), "t");

        assertThat(drawn(figures.path("charts")))
                .containsExactly("null-share · broke 371 [" + Lab.day(300).toEpochDay() + "]", "volume (rows) 371 []");
        assertThat(figures.path("heat"))
                .extracting(row ->
                        row.path("title").asText() + " " + row.path("days").size())
                .containsExactly("broke 60", "steady 60");
    }

    @Test
    void earlierRunsStayOnThePageAndRemovedChecksAndSoundSegmentsDoNot() throws IOException {
        Lab lab = new Lab(folder);
        String config = """
                defaults.diagnose = off
                tables.t { table = ./t, day = d, checks { freshness = off, schema = off, restatement = off, distribution = off, sides { type = volume, by = side }, undated-rows = off, filled { type = null-share, column = side, max = 0%%, severity = block }, %s } }
                tables.whole { table = ./t, grain = id, checks.freshness = off }
                tables.v { table = ./v, day = d, grain = id, diagnose = on, time-zone = "America/New_York", checks { freshness = off, null-share = off, distribution.columns = [x, y], same { type = reconcile, source = raw, compare = rows } } }
                tables.raw { table = ./raw, day = d, checks { freshness = off, null-share = off, volume = off, restatement = off, distribution = off } }
                """;
        lab.append("t", Lab.rows(0, 20, "400", "i % 2 AS side") + " AND (n <> 18 OR i % 2 = 0)");
        String cents = "IF(n = 19 AND i % 4 = 0, 100, 1) * (11 + i % 20) AS ";
        lab.append("v", Lab.rows(-12, 20, "400", cents + "x", cents + "y"));
        lab.copy("v", "raw");
        lab.run(18, config.formatted("gone { type = sum, column = side }"));
        lab.append("t", Lab.rows(19, 19, "1", "0 AS side"));
        lab.sql("DELETE FROM @v WHERE id BETWEEN 500001 AND 500300");
        lab.append("v", "SELECT * FROM @v WHERE id = 1500001");
        lab.run(19, config.formatted(""));
        lab.sql("INSERT OVERWRITE @v SELECT id, d, x, IF(y > 1000, int(y / 100), y) FROM @raw");
        lab.sql("DELETE FROM @t WHERE id = 1900001 AND side = 0");
        lab.append("t", "SELECT -1L AS id, DATE'9999-12-31' AS d, CAST(NULL AS INT) AS side");
        lab.run(20, config.formatted(""));

        String page = Report.ofStore(
                Lab.spark(), lab.config(config.formatted("") + "tables.idle.table = ./t"), Lab.night(20), false);

        String short18 = " 21 [" + Lab.day(18).toEpochDay() + "]";
        assertThat(drawn(figures(page, "t").path("charts")))
                .containsExactly("volume (rows)" + short18, "sides · segment 1 (rows)" + short18);
        assertThat(drawn(figures(page, "whole").path("charts")))
                .containsExactly("grain (duplicated keys) 3 [" + Lab.day(19).toEpochDay() + "]");
        // The row count has too little history on the first days, but other checks passed on them.
        assertThat(Stream.of("t", "whole").map(table -> calendar(page, table)))
                .containsExactly("0 " + "H".repeat(18) + "WHH", "18 HBH");
        assertThat(data(page, "idle", "days").path("calendar").asText()).isEmpty();
        assertThat(page).contains("idle is overdue", "on Friday 9999-12-31", "2 of 5 tables healthy");
        assertThatClosedIncidentsKeepWhatTheyFound(page);
        assertThat(lab.at(Lab.night(20), config.formatted("")).incidents().list())
                .filteredOn(incident -> incident.place().equals("v grain"))
                .singleElement()
                .satisfies(incident -> {
                    assertThat(incident.message()).contains("ikely a replay", "came with version 2");
                    assertThat(incident.span()).isEqualTo("data of 2026-01-20, detected 2026-01-25 05:00 UTC, closed");
                });
    }

    private static void assertThatClosedIncidentsKeepWhatTheyFound(String page) {
        assertThat(words(page, "incidents"))
                .contains(
                        "x against 28 earlier days Values Usually 2026-01-24 10 to 32 100% 75% 1,000 to 3,200 0% 25%",
                        "y when it failed",
                        "What changed Day of the data Metric Before After 2026-01-10 volume 400 100",
                        "Days that differ from raw Day of the data Difference 2026-01-10 the row count is 300 lower 2026-01-20 the row count is 1 higher",
                        "closed v grain Link Day of the data: Tuesday 2026-01-20 Detected: 2026-01-25 05:00 UTC Closed: 2026-01-26 05:00 UTC",
                        "ikely a replay",
                        "came with version 2");
        assertThat(calendar(page, "v")).endsWith("HR" + "H".repeat(9) + "RHHHBH");
    }
}
