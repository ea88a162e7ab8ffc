package io.factwatch.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.Json;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @Test
    void anOldStoreShowsItsLastYearAndEveryFailureInIt(@TempDir Path folder) {
        Lab lab = new Lab(folder);
        String config = "tables.t { table = ./t, day = d, checks { freshness = off, null-share.max = 30% } }";
        lab.append(
                "t", Lab.rows(0, 500, "10", "IF(n = 300 OR i = 1, NULL, 1) AS broke", "IF(i = 1, NULL, 1) AS steady"));
        lab.run(500, config);

        String page = Report.ofStore(Lab.spark(), lab.config(config), Lab.night(500), false);
        JsonNode figures = Json.read(
                StringEscapeUtils.unescapeHtml4(StringUtils.substringBetween(page, "data-figures=\"", "\"")),
                JsonNode.class);
        assertThat(figures.path("charts"))
                .extracting(chart ->
                        chart.path("title").asText() + " " + chart.path("days").size() + " " + chart.path("failed"))
                .containsExactly("null-share · broke 371 [" + Lab.day(300).toEpochDay() + "]", "volume 371 []");
        assertThat(figures.path("heat"))
                .extracting(row ->
                        row.path("title").asText() + " " + row.path("days").size())
                .containsExactly("broke 60", "steady 60");
    }
}
