package io.factwatch.check;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.results;
import static io.factwatch.testing.Lab.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.job.AcceptOptions;
import io.factwatch.job.BacktestOptions;
import io.factwatch.job.CheckReplay;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three nights of real Delta tables whose values break in different ways, beside a sound twin. */
class DistributionTest {
    private static final String AMOUNT = "CAST(7431 + pmod(xxhash64(n, i), 900000) / 100 AS DECIMAL(12, 2))";
    private static final String CENTS_ON_DAY_30 = AMOUNT + " * IF(n >= 30 AND i % 10 < 3, 100, 1)";
    private static final String NOTE = "concat('Secret', i % 7)";

    private static Lab lab;
    private static RunSummary first;
    private static RunSummary second;
    private static RunSummary third;
    private static CheckReplay replay;

    private static String orders(int from, int to, String amount, String note) {
        return rows(
                from,
                to,
                "400",
                "CAST(" + amount + " AS DECIMAL(14, 2)) AS amount",
                "named_struct('note', " + note + ") AS buyer",
                "IF(i % 10 < 3, 'SE', 'DE') AS country");
    }

    private static String table(String name, String path, String checks) {
        return "tables.%s { table = ./%s, day = d, checks { freshness = off, schema = off, null-share = off, volume = off, %s } }\n"
                .formatted(name, path, checks);
    }

    private static String config(String late) {
        return table("sound", "sound", "")
                + table("broken", "broken", "distribution.severity = block")
                + table("level", "level", """
                        split { type = distribution, columns = [amount], by = country }
                        german { type = distribution, where = "country = 'DE'", except = [buyer] }
                        """)
                + table("rebuilt", "rebuilt", "")
                + table("restored", "restored", "")
                + table("late", "level", late);
    }

    @BeforeAll
    static void runNights(@TempDir Path folder) {
        lab = new Lab(folder);
        String placeholders = "IF(n = 30 AND i % 5 = 0, 'N/A', " + NOTE + ")";
        String zerosOnDay20 = "IF(n = 20, 0, " + CENTS_ON_DAY_30 + ")";
        lab.appendAll(
                "sound",
                orders(0, 32, AMOUNT, NOTE),
                "broken",
                orders(0, 30, zerosOnDay20, placeholders),
                "level",
                orders(0, 32, CENTS_ON_DAY_30, NOTE),
                "rebuilt",
                orders(0, 32, AMOUNT, NOTE),
                "restored",
                orders(0, 32, AMOUNT, NOTE));
        first = lab.run(30, config("distribution = off"));

        lab.sql("INSERT OVERWRITE @sound " + orders(0, 32, AMOUNT, NOTE));
        lab.sql("INSERT OVERWRITE @broken " + orders(0, 31, AMOUNT, placeholders));
        lab.sql("INSERT OVERWRITE @rebuilt " + orders(0, 32, AMOUNT + " * 10", NOTE));
        lab.sql("INSERT OVERWRITE @restored " + orders(0, 32, "-" + AMOUNT, NOTE));
        second = lab.run(31, config(""));
        replay = lab.at(night(31), config(""))
                .backtest(new BacktestOptions(List.of("late"), day(10), day(31), Set.of(day(30))))
                .getFirst();

        lab.at(night(31), config(""))
                .accept(AcceptOptions.of("level", "Sweden now sends cents")
                        .withCheck("distribution")
                        .asNewLevel());
        lab.at(night(31), config(""))
                .accept(AcceptOptions.of("rebuilt", "a new currency").withCheck("restatement"));
        lab.sql("INSERT OVERWRITE @restored " + orders(0, 32, AMOUNT, NOTE));
        third = lab.run(32, config(""));
    }

    /** What alerts, as check, column, segment and the number of the day. */
    private static List<String> alerts(RunSummary run, String table) {
        assertThat(run.errors()).isEmpty();
        return run.results().stream()
                .filter(result -> result.tableName().equals(table) && result.alerts())
                .map(result -> Stream.of(
                                result.checkName(),
                                result.columnName(),
                                result.segment(),
                                result.day() == null ? null : result.day().toEpochDay() - day(0).toEpochDay())
                        .filter(Objects::nonNull)
                        .map(Object::toString)
                        .collect(joining(" ")))
                .toList();
    }

    private static Result failure(RunSummary run, String table, String column) {
        return results(run, table, "distribution").stream()
                .filter(result -> result.alerts() && column.equals(result.columnName()))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    @Test
    void aSoundTablePassesWithOneResultForEachColumnEvenAfterARebuild() {
        for (RunSummary run : List.of(first, second, third)) {
            assertThat(alerts(run, "sound")).isEmpty();
            assertThat(results(run, "sound", "distribution"))
                    .allMatch(result -> result.status() == Status.PASS)
                    .extracting(Result::columnName)
                    .containsExactly("id", "amount", "buyer.note", "country");
        }
    }

    @Test
    void theFirstNightNamesEachFaultAndOnlyRecordsAnOldOne() {
        assertThat(alerts(first, "broken")).containsExactly("distribution amount 30", "distribution buyer.note 30");
        assertThat(failure(first, "broken", "amount").message())
                .startsWith(
                        "broken has unusual values in the column amount on Wednesday 2026-02-04: 30% of values are about 100 times"
                                + " the usual size. These changed with it: buyer.note. Effect: ");
        assertThat(failure(first, "broken", "buyer.note").observed()).isEqualTo(0.2);
        assertThat(lab.lines("SELECT status, severity, column_name FROM @store/metrics WHERE table_name = 'broken'"
                        + " AND check_name = 'distribution' AND day < '" + day(30) + "'"))
                .containsExactly("fail info amount");
    }

    @Test
    void aRepairClosesItsFailureAndIsNoRestatementWhileTheOtherGoesOnBlocking() {
        assertThat(alerts(second, "broken")).containsExactly("distribution buyer.note 30");
        assertThat(alerts(third, "broken")).containsExactly("distribution buyer.note 30");
    }

    @Test
    void segmentsAndFiltersTellWhereTheFaultLies() {
        assertThat(alerts(first, "level")).containsExactlyInAnyOrder("distribution amount 30", "split amount SE 30");
    }

    @Test
    void aLastingFaultGoesOnFailingUntilItIsAcceptedAsANewLevel() {
        assertThat(failure(second, "level", "amount").message()).contains("unusual since Wednesday 2026-02-04");
        assertThat(alerts(third, "level"))
                .contains("split amount SE 32")
                .noneMatch(alert -> alert.startsWith("distribution"));
    }

    @Test
    void rewrittenValuesAreOneRestatementAndNoBaselineUntilAccepted() {
        assertThat(alerts(second, "rebuilt")).containsExactlyInAnyOrder("restatement", "distribution amount 31");
        assertThat(result(second, "rebuilt", "restatement").message())
                .contains("31 settled days", "in amount all values are about 10 times their earlier size");
        assertThat(alerts(third, "rebuilt")).isEmpty();
    }

    @Test
    void aRestatementOfValuesEndsWhenTheyAreBack() {
        assertThat(result(second, "restored", "restatement").message())
                .contains("all values are negative (before, 0%)");
        assertThat(alerts(third, "restored")).isEmpty();
    }

    @Test
    void aCheckThatIsTurnedOnLaterGainsItsHistoryAndKeepsAnOldFaultOutOfIt() {
        assertThat(alerts(second, "late")).containsExactly("distribution amount 31");
        assertThat(alerts(third, "late")).contains("distribution amount 32");
        assertThat(result(second, "late", "restatement").details().get("read")).startsWith("nothing");
        assertThat(failure(third, "late", "amount").details()).containsEntry("read", "the values of 1 day");
    }

    @Test
    void aBacktestFiresOnTheSameDaysAndTriesEachSensitivity() {
        assertThat(replay.firedOn()).containsExactly(day(30), day(31));
        assertThat(replay.candidates()).hasSize(3);
        assertThat(replay.recommended().config()).contains("sensitivity");
    }

    @Test
    void noRowValueReachesTheStore() {
        String stored = String.join("\n", lab.lines("SELECT to_json(struct(*)) FROM @store/metrics"))
                + String.join("\n", lab.lines("SELECT to_json(struct(*)) FROM @store/state"));

        assertThat(stored).contains("buyer.note", "packed").doesNotContain("Secret", "N/A\\\"", "'N/A'");
        assertThat(lab.lines("SELECT amount FROM @sound WHERE id % 100000 = 1"))
                .hasSize(33)
                .noneMatch(stored::contains);
    }
}
