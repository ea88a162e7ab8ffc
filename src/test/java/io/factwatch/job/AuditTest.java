package io.factwatch.job;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.rows;
import static io.factwatch.testing.Lab.spark;
import static io.factwatch.testing.Lab.trouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.delta.tables.DeltaTable;
import io.factwatch.check.Status;
import io.factwatch.testing.Lab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** All audits are on one table, which was last checked the night before, and which none of them may change. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class AuditTest {
    private static final int LAST = 29;
    private static final String CONFIG = """
            tables.orders { table = ./orders, day = d, grain = id, checks {
              positive { type = range, column = amount, min = 0, severity = block }
              noted { type = range, column = amount, max = 0, severity = info }
              known { type = references, column = shop, dimension = ./shops, key = id, max = 0% }
              total { type = sum, column = amount }
            } }""";

    private Lab lab;

    private static String orders(int first, int last, String count) {
        return rows(first, last, count, "10 + pmod(hash(n, i), 80) AS amount", "i % 3 AS shop");
    }

    @BeforeAll
    void checkTheTableOnce(@TempDir Path folder) {
        lab = new Lab(folder);
        lab.appendAll("orders", orders(0, LAST, "300"), "shops", "SELECT id FROM range(3)");
        assertThat(trouble(lab.run(LAST, CONFIG))).isEmpty();
    }

    @AfterAll
    void nothingButAuditsWasWritten() {
        assertThat(lab.sql("DESCRIBE HISTORY @orders")).hasSize(1);
        assertThat(lab.sql("DESCRIBE HISTORY @store/metrics")).hasSize(2);
        assertThat(lab.sql("DESCRIBE HISTORY @store/state")).hasSize(2);
    }

    private Audit audit(int night, String batch, AuditOptions options) {
        return lab.at(night(night), CONFIG).audit("orders", spark().sql(lab.expand(batch)), options);
    }

    private static List<String> blamed(Audit audit) {
        return audit.failing()
                .selectExpr("concat_ws(' ', id, failed_checks)")
                .as(Encoders.STRING())
                .collectAsList();
    }

    @Test
    void aBadAppendIsStoppedAndSplitWithoutPickingAWinner() {
        String bad = orders(LAST + 1, LAST + 1, "300") + " UNION ALL SELECT id, DATE'" + day(LAST + 1)
                + "', amount, shop FROM VALUES"
                + " (1, 20, 0), (3000001, -1, 0), (NULL, 20, 0), (7000, 20, 9) AS t(id, amount, shop)";
        Audit audit = audit(LAST + 1, bad, AuditOptions.append().withRunId("bad"));

        assertThat(trouble(audit.summary()))
                .containsExactlyInAnyOrder("grain", "grain-nulls", "positive amount", "known shop " + day(LAST + 1));
        assertThatThrownBy(audit::throwIfFailed)
                .hasMessageContainingAll("2 duplicated keys", "The batch itself repeats 1 key");
        assertThat(blamed(audit))
                .containsExactlyInAnyOrder(
                        "1 grain", "3000001 grain", "3000001 grain positive", "grain-nulls", "7000 known");
        assertThat(audit.passing()
                        .union(audit.failing().drop(Audit.FAILED_CHECKS))
                        .collectAsList())
                .containsExactlyInAnyOrderElementsOf(lab.sql(bad));
        assertThat(
                        lab.lines(
                                "SELECT check_name, mode, table_version FROM @store/audits WHERE run_id = 'bad' AND status = 'fail' AND severity = 'block'"))
                .containsExactlyInAnyOrder("grain append 0", "grain-nulls append 0", "positive append 0");
    }

    @Test
    void aMergeMayRepeatOldKeysAndIsTiedToTheRowsThatWereJudged() {
        Audit audit = audit(
                LAST + 1,
                "SELECT id, d, 10 + int(rand() * 80) AS amount, shop, uuid() AS nonce FROM ("
                        + orders(LAST, LAST + 1, "300") + ")",
                AuditOptions.merge());

        assertThat(trouble(audit.throwIfFailed().summary())).isEmpty();
        assertThat(result(audit.summary(), "orders", "grain-nulls").rowsChecked())
                .isEqualTo(300L * (LAST + 2));
        assertThat(audit.passing().collectAsList())
                .containsExactlyInAnyOrderElementsOf(audit.batch().collectAsList());
    }

    @Test
    void aDayThatIsStillFillingMayBeSmallButNotWrong() throws Exception {
        lab.append(
                "stream",
                "SELECT id, d, IF(id % 2 = 0, NULL, amount * 100) AS amount, shop FROM ("
                        + orders(LAST + 1, LAST + 1, "120") + ")");
        List<String> found = new ArrayList<>();
        VoidFunction2<Dataset<Row>, Long> gate = (batch, _) -> found.addAll(trouble(lab.at(night(LAST), CONFIG)
                .audit("orders", batch, AuditOptions.append())
                .summary()));
        spark().readStream()
                .format("delta")
                .load(lab.path("stream").toString())
                .writeStream()
                .trigger(Trigger.AvailableNow())
                .foreachBatch(gate)
                .start()
                .awaitTermination();

        assertThat(found)
                .containsExactlyInAnyOrder(
                        "null-share amount " + day(LAST + 1),
                        "distribution amount " + day(LAST + 1),
                        "total amount " + day(LAST + 1));
        assertThat(trouble(audit(LAST, orders(LAST + 1, LAST + 1, "120"), AuditOptions.append())
                        .summary()))
                .isEmpty();
    }

    @Test
    void anOverwriteThatLosesHistoryIsARestatementEvenBeforeTheFirstRun() {
        lab.append("halved", orders(0, LAST, "150"));
        Audit audit = lab.at(night(LAST), "store = ./empty\n" + CONFIG)
                .audit("orders", lab.path("halved").toString(), AuditOptions.overwrite());

        assertThat(trouble(audit.summary())).contains("restatement");
        assertThat(lab.lines("SELECT DISTINCT batch FROM @empty/audits"))
                .containsExactly(lab.path("halved") + " at version 0");
        assertThat(lab.path("empty").toFile().list()).containsExactly("audits");
    }

    @Test
    void rowsThatDeltaWouldRefuseAreFound() {
        Audit audit = audit(
                LAST,
                "SELECT IF(id = 2900001, date_sub(d, 1), d) AS D, IF(id = 2900002, 'n/a', string(amount)) AS amount, int(id) AS id, shop FROM ("
                        + orders(LAST, LAST, "300") + ")",
                AuditOptions.overwrite().withReplaceWhere("d = '" + day(LAST) + "'"));

        assertThat(trouble(audit.summary())).containsExactlyInAnyOrder("replace-where", "schema");
        assertThat(result(audit.summary(), "orders", "schema").message())
                .contains("orders: its amount is string, not int. Effect: ");
        assertThat(blamed(audit)).containsExactlyInAnyOrder("2900001 replace-where", "2900002 schema");
    }

    @Test
    void whatDeltaFillsInIsNotMissed() {
        DeltaTable.create(spark())
                .tableName("audited_events")
                .addColumn(DeltaTable.columnBuilder(spark(), "id")
                        .dataType("BIGINT")
                        .generatedAlwaysAsIdentity()
                        .build())
                .addColumn("at", "TIMESTAMP")
                .addColumn(DeltaTable.columnBuilder(spark(), "d")
                        .dataType("DATE")
                        .generatedAlwaysAs("CAST(at AS DATE)")
                        .build())
                .execute();
        String events = "SELECT timestamp(d) AS at FROM (%s)";
        spark().sql(events.formatted(rows(0, 9, "20")))
                .write()
                .format("delta")
                .mode("append")
                .saveAsTable("audited_events");
        Audit audit = lab.at(night(10), "tables.events { table = audited_events, day = d, grain = id }")
                .audit("events", spark().sql(events.formatted(rows(10, 10, "20"))), AuditOptions.append());

        assertThat(trouble(audit.summary())).isEmpty();
        assertThat(result(audit.summary(), "events", "volume").observed()).isEqualTo(20);
    }

    @Test
    void aBatchIsJudgedAsDeltaWouldStoreIt() {
        lab.sql(
                "CREATE TABLE @coded (code CHAR(5), d DATE, at TIMESTAMP DEFAULT current_timestamp(), parts ARRAY<STRUCT<a: INT, b: BIGINT>>) USING delta TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')");
        lab.sql("INSERT INTO @coded (code, d) VALUES ('ab', DATE'" + day(LAST) + "')");
        Factwatch factwatch = lab.at(
                night(LAST),
                "tables.coded { table = ./coded, day = d, grain = code, first-run-reads = 3d, checks.first { type = rule, must = \"parts[0].a = 1\" } }");
        Dataset<Row> batch = spark().sql("SELECT code, DATE'" + day(0)
                + "' AS d, array(named_struct('b', 2, 'a', 1)) AS parts FROM VALUES 'ab', 'cd', 'cd' AS t(code)");

        RunSummary appended =
                factwatch.audit("coded", batch, AuditOptions.append()).summary();
        assertThat(Stream.of("grain", "first", "schema")
                        .map(check -> result(appended, "coded", check).observed()))
                .containsExactly(2.0, 0.0, 0.0);
        assertThat(trouble(factwatch
                        .audit("coded", batch, AuditOptions.overwrite())
                        .summary()))
                .as("old rows are read too")
                .contains("grain");
    }

    @Test
    void wrongRequestsNameTheirCause() {
        Factwatch factwatch =
                lab.at(night(LAST), CONFIG + "\ntables.plain.table = ./shops\ntables.gone.table = ./gone");
        String shops = lab.path("shops").toString();

        assertThatThrownBy(() -> AuditOptions.merge().withReplaceWhere("true"))
                .hasMessageContaining("needs the mode overwrite");
        assertThatThrownBy(() -> AuditOptions.overwrite().withReplaceWhere("true) OR (true"))
                .hasMessageContaining("one SQL condition");
        assertThatThrownBy(() -> factwatch.audit("plain", shops, AuditOptions.merge()))
                .hasMessageContaining("has none in the config");
        assertThatThrownBy(() -> factwatch.audit("plain", "no_such_batch", AuditOptions.append()))
                .hasMessage("Cannot read the batch: the table no_such_batch does not exist.");
        assertThatThrownBy(() -> factwatch.audit("gone", shops, AuditOptions.append()))
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() ->
                        factwatch.audit("plain", shops, AuditOptions.overwrite().withReplaceWhere("nope = 1")))
                .hasMessageContaining("`nope`");
        assertThatThrownBy(() -> factwatch.audit(
                        "plain", spark().readStream().format("delta").load(shops), AuditOptions.append()))
                .hasMessageContaining("foreachBatch");
    }

    @Test
    void aRuleThatCannotSeeTheBatchLetsNoRowPass() throws IOException {
        lab.copy("shops", "other/shops");
        Audit audit = lab.at(night(LAST), lab.expand("""
                tables.shops { table = ./shops, checks {
                  named { type = sql, query = "SELECT * FROM @shops WHERE id < 0" }
                  bound { type = sql, query = "SELECT * FROM :table LEFT ANTI JOIN @other/shops USING (id)" }
                  broken { type = rule, must = "nope > 0" }
                } }"""))
                .audit("shops", spark().sql("SELECT -1L AS id"), AuditOptions.append());

        assertThat(result(audit.summary(), "shops", "named").message()).contains("write :table instead");
        assertThat(result(audit.summary(), "shops", "bound").status()).isEqualTo(Status.FAIL);
        assertThatThrownBy(audit::passing).hasMessageContainingAll("Cannot split the batch", "nope");
    }
}
