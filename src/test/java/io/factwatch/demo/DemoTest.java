package io.factwatch.demo;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.cli.Cli;
import io.factwatch.cli.Session;
import io.factwatch.common.Json;
import io.factwatch.common.Sql;
import io.factwatch.config.ConfigFile;
import io.factwatch.generate.GeneratedFiles;
import io.factwatch.job.RunSummary;
import io.factwatch.report.Report;
import io.factwatch.store.Clue;
import io.factwatch.store.Explanation;
import io.factwatch.store.Result;
import io.factwatch.store.Store;
import io.factwatch.store.Story;
import io.factwatch.testing.Lab;
import io.factwatch.testing.Messages;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo's nights, and everything that analysts run on its store. */
@Tag("slow")
class DemoTest {
    private static final List<RunSummary> SHOWN = new ArrayList<>();

    private static Demo demo;
    private static List<RunSummary> nights;
    private static ResolvedConfig config;

    @BeforeAll
    static void play(@TempDir Path folder) throws IOException {
        demo = new Demo(Lab.spark(), folder);
        nights = demo.play(Integer.MAX_VALUE, (_, summary) -> SHOWN.add(summary));
        config = ResolvedConfig.read(ConfigFile.at(demo.config()));
    }

    private static String messages(int night) {
        return nights.get(night).failures().stream().map(Result::message).collect(joining("\n"));
    }

    @Test
    void eachIncidentIsCaughtAndOtherNightsAreQuiet() {
        assertThat(nights).allMatch(night -> night.errors().isEmpty());
        assertThat(nights.stream()
                        .map(night -> night.failures().stream()
                                .map(result -> result.tableName() + "." + result.checkName())
                                .distinct()
                                .collect(joining(" "))))
                .containsExactly(
                        "",
                        "",
                        "raw_orders.volume orders.volume orders.revenue",
                        "raw_orders.duplicate-rate rates.freshness",
                        "orders.null-share orders.revenue",
                        "raw_orders.volume raw_orders.distribution orders.revenue",
                        "raw_orders.distribution",
                        "",
                        "orders.grain orders.complete rates.schema stores.scd2");
    }

    @Test
    void anAuditStopsTheRetry() {
        assertThat(SHOWN)
                .filteredOn(summary -> !nights.contains(summary))
                .singleElement()
                .extracting(Lab::trouble)
                .isEqualTo(List.of("grain"));
    }

    @Test
    void theIncidentsReadAsDiagnoses() {
        assertThat(messages(2)).contains("4,920 rows", "The first layer that went wrong is raw_orders");
        assertThat(messages(3)).contains("duplicate rate of 8.4%", "Likely a replay", "28 hours ago");
        assertThat(messages(4)).contains("country = SE explains 100%");
        assertThat(messages(5)).contains("0 rows for shard = 5");
        assertThat(messages(6))
                .containsPattern(
                        "amount_local on Friday 2026-03-13: (1[89]|2[0-2])% of values are about 100 times the usual size");
        assertThat(messages(8))
                .contains("MERGE", "amount_eur is overstated by", "did not close the one before")
                .containsPattern("orders differs from raw_orders on 1 day \\(2026-03-15\\): \\d+ keys are missing");
    }

    @Test
    void everyFailureIsReadableAndEachFaultIsOneStory() {
        assertThat(SHOWN).flatMap(RunSummary::failures).allSatisfy(Messages::assertReadable);
        assertThat(nights.stream()
                        .map(night -> Story.of(night.failures(), Clue::of, Comparator.comparing(Result::severity))
                                .size()))
                .containsExactly(0, 0, 1, 2, 1, 1, 1, 0, 3);
    }

    @Test
    void aNextStepCanBePastedAndTheAlertsSeeWhatTheDemoSaw() throws IOException {
        StringWriter out = new StringWriter();
        Cli cli = new Cli(new PrintWriter(out), new PrintWriter(out), _ -> new Session(Lab.spark(), true));
        List<String> words = Messages.words(
                Explanation.of(Lab.result(nights.get(8), "orders", "grain")).nextStep());

        assertThat(cli.execute(words.stream().skip(1).toArray(String[]::new))).isZero();
        assertThat(out.toString().lines().filter(line -> line.contains("2026-03-15")))
                .hasSize(212);

        assertThat(cli.execute("alerts", "--config", demo.config().toString())).isOne();
        assertThat(out.toString())
                .contains("The demo's clock stands at 2026-03-16 05:00 UTC.", "\n  Cause: Likely a replay")
                .doesNotContain("overdue", "was last loaded");
    }

    @Test
    void everySqlCellOfTheNotebooksRuns() throws IOException {
        SparkSession spark = Lab.spark().newSession();
        // Delta's parser does not pass parameters on to Spark's, so they are bound after parsing.
        spark.conf().set("spark.sql.legacy.parameterSubstitution.constantsOnly", "true");
        new Store(spark, config.store()).bringIntoScope("metrics_latest open_failures duplicate_keys");
        Map<String, Object> widgets = Map.of("table_name", "orders", "check_name", "volume");
        List<String> cells = new ArrayList<>();
        for (File notebook : new File("notebooks").listFiles((parent, name) -> name.endsWith(".sql"))) {
            String source = Files.readString(notebook.toPath());
            assertThat(source).startsWith("-- Databricks notebook source\n");
            // Widgets and the choice of a schema exist only on Databricks.
            Sql.statements(source).stream()
                    .filter(cell -> !Sql.code(cell).strip().matches("(?s)(CREATE WIDGET|USE IDENTIFIER).*"))
                    .forEach(cells::add);
        }
        assertThat(cells)
                .hasSizeGreaterThan(5)
                .allSatisfy(cell -> assertThat(spark.sql(cell, widgets).collectAsList())
                        .as(cell)
                        .isNotEmpty());
    }

    @Test
    void theDashboardsWidgetsNameColumnsThatItsQueriesReturn() {
        JsonNode dashboard =
                Json.read(new GeneratedFiles(config).contents().get("resources/factwatch.lvdash.json"), JsonNode.class);
        Map<String, Dataset<Row>> datasets = new HashMap<>();
        dashboard
                .path("datasets")
                .forEach(dataset -> datasets.put(
                        dataset.path("name").asText(),
                        Lab.spark()
                                .sql(StreamSupport.stream(
                                                dataset.path("queryLines").spliterator(), false)
                                        .map(JsonNode::asText)
                                        .collect(joining()))));
        assertThat(dashboard.findValues("query"))
                .hasSize(4)
                .allSatisfy(query -> assertThat(datasets.get(
                                        query.path("datasetName").asText())
                                .selectExpr(query.findValuesAsText("expression").toArray(String[]::new))
                                .collectAsList())
                        .isNotEmpty());
    }

    @Test
    void theReportLeadsWithWhatBlocksAndHoldsKeysOnlyOnRequest() {
        assertThat(demo.report(nights.size()))
                .containsSubsequence("Needs attention", "duplicated keys", "rate changed from", "Incidents")
                .doesNotContain("Samples of duplicated keys");
        assertThat(Report.ofStore(
                        Lab.spark(), config, nights.get(8).results().get(0).runAt(), true))
                .contains("Samples of duplicated keys", "order_id&quot;:");
    }
}
