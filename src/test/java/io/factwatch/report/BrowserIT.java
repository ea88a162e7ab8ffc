package io.factwatch.report;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Json;
import io.factwatch.distribution.Histogram;
import io.factwatch.job.Incident;
import io.factwatch.lifecycle.IncidentHistory;
import io.factwatch.store.StoredFailure;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the page in Chromium as its readers would. The pages are made without Spark. */
class BrowserIT {
    private static final String HOSTILE = "</script><img src=x onerror=\"document.title='owned'\">'{{x}} 100%";
    private static final String COMMAND =
            "./factwatch rows --config /a/long/path/without/any/space/in/it/factwatch.conf --table orders --check grain";
    private static final String LONG_KEY = "warehouse.gold.order_lines_by_store_and_product_with_returns é";

    /** Sunday 2026-01-25. */
    private static final int LAST = 20;

    private static final StoredFailure DUPLICATES = failure(
            "orders",
            "grain",
            LAST,
            "block",
            Map.of(
                    "headline",
                    "orders has 234 duplicated keys.",
                    "likely_cause",
                    "Likely a replay.",
                    "effect",
                    "Sums are too high.",
                    "advice",
                    "See the rows:",
                    "next_step",
                    COMMAND,
                    "days_affected",
                    day(19).toString()));
    private static final StoredFailure PAST =
            failure("orders", "rule", 10, "warn", Map.of("days_affected", day(10).toString()));

    @TempDir
    static Path folder;

    private static Chromium browser;
    private static String warehouse;

    @BeforeAll
    static void start() throws IOException {
        browser = new Chromium(folder.resolve("profile"));
        Page page = new Page("Factwatch", "As of now", "Needs attention");
        StoredFailure differs = failure(
                "orders",
                "reconcile",
                LAST,
                "warn",
                Map.of("source", "raw", "by_day", day(17) + ": 3 keys are missing; " + day(18) + ": 1 key is extra"));
        Stream.of(DUPLICATES, differs)
                .forEach(failure -> page.add(Card.of(failure, List.of(), Exhibits.withoutStore())));
        List<Exhibit> exhibits = List.of(
                Exhibit.ofShares(
                        "amount against 28 earlier days",
                        day(LAST),
                        List.of(new Histogram.Bar("10 to 32", 1, 0.75), new Histogram.Bar("1,000 to 3,200", 0, 0.25))),
                new Exhibit(
                        "What changed",
                        List.of("Day of the data", "Metric", "Before", "After"),
                        List.of(new Exhibit.Line(
                                day(3).toString(),
                                Stream.of("revenue · amount_in_euros", "1,234,567,890", "987,654,321")
                                        .map(Exhibit.Cell::new)
                                        .toList()))));
        page.add(new Card(
                "failure-values",
                "orders",
                "distribution",
                Health.WARNING,
                "warning",
                List.of(day(LAST)),
                false,
                night(LAST),
                null,
                List.of(new Card.Account("orders has unusual values.", List.of(), exhibits)),
                List.of(),
                null,
                List.of()));
        Stream.of("orders", LONG_KEY, "stores").forEach(key -> page.add(table(key, "amount", 0, LAST, 1)));
        page.setIncidents(
                List.of(incident("open1", DUPLICATES, null), incident("past1", PAST, night(11))),
                Exhibits.withoutStore());
        warehouse = write("warehouse", page);
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.takeErrors()).isEmpty();
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    private static String write(String name, Page page) throws IOException {
        return Files.writeString(folder.resolve(name + ".html"), page.render())
                .toUri()
                .toString();
    }

    private static StoredFailure failure(
            String table, String check, int night, String severity, Map<String, String> details) {
        return new StoredFailure(
                table,
                check,
                check,
                null,
                null,
                null,
                "fail",
                severity,
                1.0,
                0.0,
                night(night),
                night(night),
                table + " is wrong; likely a join that fans out; they came with version 7 (MERGE)",
                "sales",
                "https://example.com/runbook",
                details);
    }

    private static IncidentHistory incident(String id, StoredFailure failure, @Nullable Instant closed) {
        return IncidentHistory.of(
                new Incident(
                        id,
                        failure.table(),
                        failure.check(),
                        failure.openedAt(),
                        closed,
                        List.of(day(LAST)),
                        "Wrong.",
                        null,
                        null),
                List.of(failure));
    }

    /** Day n has 1,000 + n rows, and n per mille of the column is null. */
    private static Page.Table table(String key, String column, int first, int last, int sums) {
        TableCharts charts = new TableCharts();
        for (int number = first; number <= last; number++) {
            int day = (int) day(number).toEpochDay();
            charts.add(new Point(
                    "volume",
                    "volume",
                    null,
                    null,
                    day,
                    false,
                    Health.HEALTHY,
                    1_000.0 + number,
                    1_000.0,
                    900.0,
                    1_400.0));
            charts.add(new Point(
                    "null-share",
                    "null-share",
                    column,
                    null,
                    day,
                    false,
                    Health.HEALTHY,
                    number / 1_000.0,
                    0.5,
                    0.0,
                    1.0));
            for (int sum = 1; sum < sums; sum++) {
                charts.add(new Point(
                        "sum" + sum,
                        "sum",
                        column,
                        null,
                        day,
                        false,
                        Health.HEALTHY,
                        612_345.0 + number,
                        600_000.0,
                        500_000.0,
                        700_000.0));
            }
        }
        return new Page.Table(key, column, "sales", "Last run: now", charts.figures(), List.of(column));
    }

    private static String states(String table) {
        return String.join(" ", browser.each("[id='table-" + table + "'] .days .cell", "it.classList[1]"));
    }

    private static void assertOpensAt(String selector) {
        assertThat(
                        browser.each(
                                selector,
                                "it.matches('.addressed') && Math.abs(it.getBoundingClientRect().top - innerHeight / 2) < innerHeight / 2 + 1"))
                .as(selector)
                .containsExactly("true");
    }

    @Test
    void eachDayOfAWeekHasOneStateAndTheIncidentsAreCounted() {
        browser.open(warehouse, 320);
        assertThat(browser.texts("#dates .days > span"))
                .hasSize(7)
                .startsWith("MonJan 193 ✓")
                .endsWith("SunJan 252 ✓");
        assertThat(states("orders")).isEqualTo("healthy healthy healthy warning warning blocked warning");
        assertThat(browser.texts("#week"))
                .containsExactly(
                        "Monday 2026-01-19 to Sunday 2026-01-25: 1 incident; 2 of 3 tables healthy on all seven days.");
        browser.tap("#earlier", 0.5);
        assertThat(states("orders")).isEqualTo("healthy healthy healthy recovered healthy healthy healthy");
        assertThat(browser.texts(".table .count")).containsExactly("1", "0", "0");
        browser.tap("#earlier", 0.5);
        assertThat(browser.texts("#week").getFirst())
                .endsWith("2026-01-11: 0 incidents; 3 of 3 tables healthy on all seven days.");
    }

    @Test
    void everyTableAndFailureHasAnAddressThatOpensAtIt() {
        browser.open(warehouse, 1_200);
        List<String> addresses = browser.each(".table h3 a, .own", "it.href");
        assertThat(addresses).hasSize(8).doesNotHaveDuplicates();
        for (String address : addresses) {
            browser.eval("location.assign(" + Json.write(address) + ")");
            assertOpensAt("[id='" + URI.create(address).getFragment() + "']");
        }
        assertThat(browser.texts("canvas"))
                .as("a chart for each table that was addressed")
                .hasSize(3);
        browser.open(warehouse + "#failure-" + PAST.id(), 1_200);
        assertOpensAt("#incident-past1");
        browser.open(warehouse + "#table-gone%", 1_200);
        assertThat(browser.texts("#lost")).hasSize(1);
    }

    @Test
    void aFailureHasTheSameLabelledDatesEverywhereAndAClosedOneKeepsItsCause() {
        browser.open(warehouse + "#table-orders", 320);
        browser.tap("#table-orders .days .blocked", 0.5);
        String card = "#failure-" + DUPLICATES.id();
        for (String place : List.of(
                card + " .dates", "#incident-open1 .dates", "#table-orders > .readout", "#table-orders .cases li")) {
            assertThat(browser.texts(place).getFirst())
                    .contains("Day of the data: Saturday 2026-01-24", "Detected: 2026-01-26 05:00 UTC");
        }
        assertThat(browser.texts(card + " dt")).containsExactly("Cause", "Effect", "Next step");
        browser.tap(card + " .copy", 0.5);
        assertThat(browser.eval("getSelection().toString()").asText()).isEqualTo(COMMAND);
        assertThat(browser.texts("#incident-past1 dd"))
                .containsExactly("Likely a join that fans out. They came with version 7 (MERGE).");
    }

    @Test
    void figuresAreReadByKeyboard() {
        browser.open(warehouse + "#table-stores", 1_200);
        Stream.of("Tab", "Tab").forEach(browser::press);
        for (int area = 0; area < 4; area++) {
            Stream.of("Tab", "End", "ArrowLeft", "ArrowLeft").forEach(browser::press);
        }
        assertThat(browser.texts("#table-stores .readout span"))
                .containsExactly(
                        "Friday 2026-01-23: healthy",
                        "Friday 2026-01-23: healthy",
                        "Friday 2026-01-23: 1,018 · expected 1,000 · passes 900 to 1,400",
                        "Friday 2026-01-23: 1.8% null");
    }

    @Test
    void figuresAreReadByTouch() {
        browser.open(warehouse + "#table-stores", 320);
        Stream.of(".days .cell", ".calendar .cell", ".u-over", ".heat")
                .forEach(area -> browser.tap("#table-stores " + area, 0.03));
        browser.tap("#table-stores .heat + .readout button + button", 0.5);
        assertThat(browser.texts("#table-stores .readout span"))
                .containsExactly(
                        "Monday 2026-01-19: healthy",
                        "Monday 2026-01-05: healthy",
                        "Monday 2026-01-05: 1,000 · expected 1,000 · passes 900 to 1,400",
                        "Tuesday 2026-01-06: 0.1% null");
    }

    @Test
    void theFiguresBehindAFailureAreShownAndNothingIsCutOffOnAPhone() {
        browser.open(warehouse + "#table-" + Page.inAddress(LONG_KEY), 320);
        assertThat(browser.each(".exhibit tr", "[...it.cells].map((cell) => cell.textContent).join('|')"))
                .contains(
                        "1,000 to 3,200|0%|25%",
                        "2026-01-08|revenue · amount_in_euros|1,234,567,890|987,654,321",
                        "2026-01-22|3 keys are missing",
                        "2026-01-23|1 key is extra");
        assertThat(browser.each("#failure-values .bar", "it.style.width")).containsExactly("100%", "75%", "25%");
        assertThat(
                        browser.each(
                                "body, body *",
                                "it.getBoundingClientRect().right > 320 || (it.clientWidth && it.scrollWidth > it.clientWidth + 1) ? it.outerHTML.slice(0, 90) : ''"))
                .containsOnly("");
    }

    @Test
    void aPrintHasEveryCardAndChart() throws IOException {
        Page page = new Page("Factwatch", "", "Needs attention");
        IntStream.range(0, 30)
                .forEach(number -> page.add(Card.of(
                        failure("t0", "c" + number, LAST, "warn", Map.of()), List.of(), Exhibits.withoutStore())));
        IntStream.range(0, 3).forEach(number -> page.add(table("t" + number, "x", 0, LAST, 1)));
        browser.open(write("print", page), 1_200);
        assertThat(browser.texts("article.card")).hasSize(20);
        browser.eval(
                "addEventListener('beforeprint', () => (window.charts = document.querySelectorAll('.open canvas').length))");
        assertThat(browser.call("Page.printToPDF", Map.of()).path("data").asText())
                .isNotEmpty();
        assertThat(browser.eval("charts").asInt()).isEqualTo(3);
        assertThat(browser.texts("canvas")).isEmpty();
        browser.call("Emulation.setEmulatedMedia", Map.of("media", "print"));
        List<String> printed = browser.texts("article.card");
        browser.call("Emulation.setEmulatedMedia", Map.of("media", ""));
        assertThat(printed).hasSize(30);
    }

    @Test
    void fiveHundredTablesOpenQuicklyAndCanBeSearched() throws IOException {
        Page page = new Page("Factwatch", "", "Needs attention");
        List<IncidentHistory> incidents = new ArrayList<>();
        for (int number = 0; number < 500; number++) {
            page.add(table("gold.t" + number, "x", 0, 364, 2));
            incidents.add(
                    incident("i" + number, failure("gold.t" + number, "rule", 300, "warn", Map.of()), night(301)));
            if (number % 10 == 0) {
                page.add(Card.of(
                        failure("gold.t" + number, number == 490 ? "scd2" : "grain", 364, "block", Map.of()),
                        List.of(day(364)),
                        Exhibits.withoutStore()));
            }
        }
        page.setIncidents(incidents, Exhibits.withoutStore());
        browser.open(write("large", page) + "#table-gold.t333", 1_200);
        long opened = browser.eval("performance.now()").asLong();
        assertOpensAt("[id='table-gold.t333']");
        assertThat(browser.eval("document.querySelectorAll('canvas').length").asInt())
                .isEqualTo(2);
        browser.type("#search", "T49");
        assertThat(browser.texts("#found")).containsExactly("Found 11 tables, 1 failure and 11 incidents.");
        browser.type("#search", "scd2 sales");
        assertThat(browser.texts(".table h3 a")).containsExactly("gold.t490");
        long searched = browser.eval(
                        "(document.getElementById('search').value = 't1', ((start) => (search(), document.body.offsetHeight, performance.now() - start))(performance.now()))")
                .asLong();
        long bytes = Files.size(folder.resolve("large.html"));
        System.out.printf("500 tables: %,d bytes, open in %,d ms, a search in %,d ms%n", bytes, opened, searched);
        assertThat(bytes).isLessThan(16_000_000);
        // Wide enough for a busy machine, and far below the time that drawing every table takes.
        assertThat(opened).isLessThan(15_000);
    }

    @Test
    void hostileTextStaysText() throws IOException {
        Page page = new Page("Factwatch", "", "Needs attention");
        page.add(Card.of(
                new StoredFailure(
                        HOSTILE,
                        HOSTILE,
                        "reconcile",
                        null,
                        null,
                        day(LAST),
                        "fail",
                        "block",
                        null,
                        null,
                        null,
                        null,
                        HOSTILE,
                        HOSTILE,
                        "javascript:alert(1)",
                        Map.of("headline", HOSTILE, "next_step", HOSTILE, "by_day", HOSTILE, "source", HOSTILE)),
                List.of(),
                Exhibits.withoutStore()));
        page.add(table(HOSTILE, HOSTILE, 0, LAST, 2));
        browser.open(write("hostile", page) + "#table-" + Page.inAddress(HOSTILE), 320);
        assertThat(browser.texts("h4")).contains("sum1 · " + HOSTILE + " ");
        assertThat(browser.texts(".command code")).containsExactly(HOSTILE);
        assertThat(browser.eval("document.title + document.querySelectorAll('img, [href^=javascript]').length")
                        .asText())
                .isEqualTo("Factwatch0");
    }
}
