package io.factwatch.discovery;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.results;
import static io.factwatch.testing.Lab.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.check.Status;
import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Location;
import io.factwatch.config.SchemaConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.generate.AlertState;
import io.factwatch.job.AcceptOptions;
import io.factwatch.job.RunOptions;
import io.factwatch.job.RunSummary;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.profile.QuickProfile;
import io.factwatch.report.Report;
import io.factwatch.run.DryRun;
import io.factwatch.run.PinnedTable;
import io.factwatch.run.Validator;
import io.factwatch.store.Result;
import io.factwatch.store.Sequence;
import io.factwatch.store.StateUpdate;
import io.factwatch.store.TableState;
import io.factwatch.testing.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nights of a folder and of a catalog schema. */
@Tag("slow")
class SchemasTest {
    private static final String GOLD = """
        defaults { owner = o, runbook = r, diagnose = off }
        schemas.gold { tables = ./gold, except = ["tmp_*"], checks {
              grain.severity = block, volume.min = 1, freshness.max-age = 1h
              distribution = off, null-share = off, undated-rows = off, grain-nulls = off, restatement = off } }
        """;

    @Test
    void aFolderIsWatchedAsItsTablesComeAndGo(@TempDir Path folder) throws Exception {
        Lab lab = new Lab(folder);
        // Commits carry the real time, so these nights lie ahead of it.
        int last = (int) ChronoUnit.DAYS.between(Lab.DAY_ZERO, LocalDate.now(ZoneOffset.UTC));
        lab.appendAll("gold/orders", rows(last - 2, last, "20"), "gold/eu/later", rows(0, 0, "0"));
        lab.copy("gold/orders", "gold/tmp_1", "gold/doubled", "gold/broken");
        lab.append("gold/doubled", rows(last, last, "20"));
        Files.writeString(lab.path("gold/broken/_delta_log/00000000000000000001.json"), "{");
        Files.createFile(Files.createDirectory(lab.path("gold/export")).resolve("a.parquet"));
        RunSummary first = lab.run(last, GOLD);
        assertThat(first.results())
                .extracting(Result::tableName)
                .containsOnly("gold", "gold.orders", "gold.eu.later", "gold.doubled", "gold.broken");
        assertThat(first.errors()).extracting(Result::tableName).containsOnly("gold.broken");
        assertThat(result(first, "gold", "listing").message()).contains("4 tables", "not Delta: export");
        assertThat(result(first, "gold.orders", "grain").status()).isEqualTo(Status.PASS);
        assertThat(result(first, "gold.doubled", "grain"))
                .matches(Result::alerts)
                .matches(grain -> !grain.blocks() && grain.message().contains("guessed"));
        assertThat(results(first, "gold.eu.later", "volume")).isEmpty();
        assertThat(lab.at(night(last), GOLD).rowsSql("gold.doubled", "grain")).contains("GROUP BY `id`");

        Files.move(lab.path("gold/doubled"), lab.path("away"));
        lab.append("gold/eu/later", rows(last + 1, last + 1, "20"));
        String without = GOLD + "schemas.gold.except += broken";
        RunSummary second = lab.run(last + 1, without);
        assertThat(result(second, "gold.doubled", "presence").alerts()).isTrue();
        assertThat(result(second, "gold.broken", "presence").alerts()).isFalse();
        assertThat(result(second, "gold.eu.later", "volume").observed()).isEqualTo(20);
        assertThat(result(second, "gold.orders", "volume"))
                .matches(volume -> volume.alerts() && volume.observed() == 0);
        assertThat(result(second, "gold.orders", "freshness").alerts()).isTrue();
        assertThat(lab.at(night(last + 1), without)
                        .accept(new AcceptOptions("gold.orders", "holiday", "volume", null, null, null, false, null)))
                .hasSize(1);
        assertThat(Report.ofStore(Lab.spark(), lab.config(without), night(last + 1), false))
                .contains("gold.doubled was dropped", "id=\"table-gold.orders\"")
                .doesNotContain("id=\"table-gold.doubled\"");
        assertThat(AlertState.evaluate(Lab.spark(), lab.config(without), night(last + 4)))
                .satisfiesExactly(
                        blocked -> assertThat(blocked.messages())
                                .startsWith("gold is overdue")
                                .contains("\nEffect: ", "\nNext step: ")
                                .hasLineCount(3),
                        warned -> assertThat(warned.messages())
                                .contains("gold.orders")
                                .doesNotContain("gold.doubled"));

        assertThat(new Discovery(Lab.spark(), lab.config(without))
                        .rosters(List.of())
                        .get(0)
                        .dropped())
                .isEmpty();
        Files.move(lab.path("away"), lab.path("gold/doubled"));
        assertThat(result(
                                lab.at(night(last + 2), without)
                                        .run(RunOptions.all().withTables("gold.doubled")),
                                "gold.doubled",
                                "grain")
                        .alerts())
                .isTrue();
        assertThat(lab.open()).contains("gold.doubled grain").doesNotContain("gold.doubled presence");
    }

    @Test
    void aCatalogSchemaLeavesOutItsViewsTheStoreAndListedTables(@TempDir Path folder) {
        Lab lab = new Lab(folder);
        lab.sql("CREATE SCHEMA shop");
        lab.sqlAll(
                "CREATE TABLE shop.sales USING delta AS " + rows(0, 1, "20"),
                "CREATE TABLE shop.listed (id INT) USING parquet",
                "CREATE TABLE shop.export (id INT) USING parquet",
                "CREATE VIEW shop.recent AS SELECT 1");
        String config =
                "store = shop\nschemas.shop { tables = shop, checks.distribution = off }\ntables.own.table = spark_catalog.shop.listed";
        assertThat(lab.at(night(1), config)
                        .run(RunOptions.all().withTables("shop"))
                        .exitCode())
                .isZero();

        Validator.Valid valid = Validator.validate(Lab.spark(), lab.config(config));
        assertThat(valid.tables())
                .extracting(table -> table.key() + " " + table.config().day() + " "
                        + table.config().grain())
                .containsExactly("own null []", "shop.sales d [id]");
        assertThat(valid.rosters().get(0).others()).containsExactly("export", "recent");

        lab.sql("DROP TABLE shop.sales");
        lab.sql("CREATE VIEW shop.sales AS SELECT 1");
        assertThat(new Discovery(Lab.spark(), lab.config(config))
                        .rosters(List.of())
                        .get(0)
                        .dropped())
                .containsExactly("shop.sales");
        for (String place : List.of("missing", "./missing", "./")) {
            Roster lost = new Discovery(Lab.spark(), lab.config("store = shop\nschemas.shop.tables = " + place))
                    .rosters(List.of())
                    .get(0);
            assertThat(lost.fault()).contains("could not be listed");
            assertThat(lost.dropped()).isEmpty();
        }
    }

    @Test
    void aKeptDayIsReplacedOnlyWhileItIsMissing(@TempDir Path folder) {
        Lab lab = new Lab(folder);
        String other = "timestamp('2026-01-01') + make_dt_interval(n) AS created_at";
        lab.appendAll(
                "with",
                rows(0, 1, "20", other),
                "without",
                "SELECT * EXCEPT (d) FROM (" + rows(0, 1, "20", other) + ")");
        assertThat(fits(lab, "", "with", "without", "with"))
                .extracting(TableConfig::day)
                .containsExactly("d", "created_at", "d");
    }

    @Test
    void aStatedKeyIsNotGivenUpAndOneDayGivesNoGuess(@TempDir Path folder) {
        Lab lab = new Lab(folder);
        String stock = "SELECT d, id % 100000 AS product_id FROM (" + rows(0, 1, "1500") + ")";
        lab.appendAll("first", stock + " WHERE d = '" + day(0) + "'", "second", stock, "renamed", "SELECT 1 AS other");

        assertThat(keys(lab, "", "first", "second")).containsExactly(List.of(), List.of("d", "product_id"));
        assertThat(keys(lab, "grain = product_id", "first", "renamed")).containsOnly(List.of("product_id"));
        assertThat(keys(lab, "grain = product_id", "renamed")).containsOnly(List.of());
    }

    private static List<List<String>> keys(Lab lab, String settings, String... versions) {
        return fits(lab, settings, versions).stream().map(TableConfig::grain).toList();
    }

    /** One found table that has, night by night, the rows of each of these tables. */
    private static List<TableConfig> fits(Lab lab, String settings, String... versions) {
        WatchedSchema schema = lab.config("schemas.s { tables = ./\n" + settings + " }")
                .schemas()
                .get(0);
        TableState state = TableState.empty("s.t");
        List<TableConfig> fitted = new ArrayList<>();
        for (String table : versions) {
            FittedTable fit = FittedTable.to(
                    Snapshot.open(Lab.spark(), new Location(lab.path(table).toString())),
                    schema,
                    schema.unfitted("s.t", "t"),
                    state,
                    true);
            fitted.add(fit.table().config());
            state = state.after(
                    new StateUpdate(state, new Sequence(0, fitted.size(), 0, "a"), List.of(fit.document())));
        }
        return fitted;
    }

    @Test
    void columnsThatAreUniqueByChanceAreNoKeyAndABirthDateIsNoDay(@TempDir Path folder) {
        Lab lab = new Lab(folder);
        lab.append(
                "t",
                "SELECT pmod(hash(id), 500) AS user_id, pmod(hash(id, 1), 5000000) AS page_id, date_add(DATE'1980-01-01', int(id)) AS birth_date FROM range(6000)");
        QuickProfile profile = new QuickProfile(
                Snapshot.open(Lab.spark(), new Location(lab.path("t").toString())));
        assertThat(profile.key(true)).isEmpty();
        assertThat(profile.day()).isEmpty();
    }

    @Test
    void anUnchangedTableGetsItsVerdictsWithoutASparkJob(@TempDir Path folder) throws Exception {
        Lab lab = new Lab(folder);
        lab.append("t", rows(0, 1, "20"));
        ResolvedConfig config = lab.config("schemas.s.tables = ./");
        WatchedSchema schema = config.schemas().get(0);
        for (String day : Arrays.asList("d", null)) {
            WatchedTable table = schema.fitted(
                    schema.unfitted("s.t", "t"), new SchemaConfig.Columns(day, List.of("id"), true, null, List.of()));
            BiFunction<TableState, Integer, DryRun> judge = (state, night) -> DryRun.of(
                    table,
                    new PinnedTable(Lab.spark(), table.config(), true),
                    new Execution(JobKind.RUN, "r", night(night), null, null),
                    state,
                    config.store());
            TableState state = judge.apply(TableState.empty("s.t"), 1).state();
            org.apache.spark.sql.delta.DeltaLog.clearCache();
            Lab.spark().sparkContext().setJobGroup("unchanged", "", false);
            List<DryRun> again = List.of(judge.apply(state, 1), judge.apply(state, 2));
            Lab.spark().sparkContext().clearJobGroup();
            Lab.spark().sparkContext().listenerBus().waitUntilEmpty();
            assertThat(Lab.spark().sparkContext().statusTracker().getJobIdsForGroup("unchanged"))
                    .isEmpty();
            assertThat(again)
                    .flatExtracting(DryRun::current)
                    .isNotEmpty()
                    .noneMatch(each -> each.result().status() == Status.ERROR);
        }
    }
}
