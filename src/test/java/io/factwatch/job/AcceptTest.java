package io.factwatch.job;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.result;
import static io.factwatch.testing.Lab.rows;
import static io.factwatch.testing.Lab.trouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.factwatch.check.Status;
import io.factwatch.common.UsageException;
import io.factwatch.config.Severity;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class AcceptTest {
    @TempDir
    Path folder;

    @Test
    void knownDuplicatesAreWaivedUntilADateWhileNewOnesBlock() {
        Lab lab = new Lab(folder);
        String config =
                "samples.keep = 3d\ntables.t { table = ./t, grain = id, diagnose = off, checks.freshness = off }";
        lab.append("t", "VALUES 1, 1, 2, 3 AS t(id)");
        assertThat(lab.run(0, config).exitCode()).isEqualTo(1);
        AcceptOptions waiver = AcceptOptions.of("t", "a fix is planned");
        assertThatThrownBy(() -> lab.at(night(0), config).accept(waiver))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("--until");
        lab.at(night(0), config).accept(waiver.withUntil(day(3)));
        assertThat(lab.open()).isEmpty();
        assertThat(result(lab.run(1, config), "t", "grain"))
                .extracting(Result::status, Result::observed)
                .containsExactly(Status.PASS, 1.0);

        lab.append("t", "VALUES 2 AS t(id)");
        assertThat(lab.run(1, config).failures())
                .singleElement()
                .extracting(Result::message)
                .asString()
                .contains("1 of the keys came after the waiver");
        lab.at(night(1), config).accept(waiver.withUntil(day(3)));
        assertThat(lab.at(night(2), config).scan().exitCode()).isZero();
        assertThat(lab.run(4, config).exitCode()).as("the waiver has expired").isEqualTo(1);
        assertThat(lab.lines("SELECT DISTINCT unix_seconds(run_at) FROM @store/duplicate_keys"))
                .as("older samples have expired")
                .containsExactly(String.valueOf(night(2).getEpochSecond()));
    }

    @Test
    void aSchemaChangeAlertsUntilItIsUndoneOrAccepted() {
        Lab lab = new Lab(folder);
        String config = "tables.t { table = ./t, checks { freshness = off, null-share.max = 0% } }";
        BiFunction<Integer, String, Result> replace = (night, columns) -> {
            lab.sql("CREATE OR REPLACE TABLE @t USING delta AS SELECT " + columns);
            return result(lab.run(night, config), "t", "schema");
        };
        replace.apply(0, "1 AS amount, struct(1.5 AS price) AS item");
        assertThat(replace.apply(1, "'1' AS AMOUNT, struct(1.5 AS price) AS item"))
                .extracting(Result::alerts, Result::observed)
                .containsExactly(true, 1.0);
        assertThat(replace.apply(2, "1 AS amount, struct(1.5 AS price) AS item").status())
                .isEqualTo(Status.PASS);
        assertThat(replace.apply(3, "1 AS amount, struct(1.5 AS price) AS item, 2 AS extra"))
                .extracting(Result::status, Result::severity)
                .containsExactly(Status.FAIL, Severity.INFO);
        assertThat(replace.apply(4, "struct(1.55 AS price) AS item").message())
                .contains("item.price changed from decimal(2,1) to decimal(3,2)", "amount was dropped");
        assertThat(lab.lines("SELECT column_name FROM " + lab.latest() + " WHERE check_name = 'null-share'"))
                .containsExactlyInAnyOrder("item", "item.price");
        lab.at(night(4), config).accept(AcceptOptions.of("t", "planned"));
        assertThat(trouble(lab.run(5, config))).isEmpty();
    }

    @Test
    void anOutageStaysAFailureUntilItsLevelIsAccepted() {
        Lab lab = new Lab(folder);
        String config =
                "tables.t { table = ./t, day = d, checks { freshness = off, distribution = off, null-share.columns = [x] } }";
        lab.append("t", rows(0, 30, "200", "1 AS x"));
        lab.run(30, config);
        lab.append("t", rows(31, 75, "IF(n = 72, 20, 200)", "IF(i % 2 = 0, 1, NULL) AS x"));
        assertThat(trouble(lab.run(70, config))).hasSize(40).endsWith("null-share x " + day(70));

        assertThat(lab.at(night(70), config)
                        .accept(AcceptOptions.of("t", "x is optional now").asNewLevel()))
                .hasSize(40);
        lab.at(night(70), config)
                .accept(AcceptOptions.of("t", "stocktaking").withCheck("volume").withDay(day(72)));
        assertThat(lab.open()).isEmpty();
        RunSummary later = lab.run(75, config);
        assertThat(trouble(later)).isEmpty();
        assertThat(later.results())
                .filteredOn(result -> result.details().containsKey("accepted"))
                .singleElement()
                .extracting(Result::message)
                .asString()
                .endsWith("Accepted: stocktaking.");
        assertThatThrownBy(() -> lab.at(night(75), config).accept(AcceptOptions.of("t", "why not")))
                .hasMessageContaining("Nothing was accepted");
    }

    @Test
    void aKeyThatNamesAnotherTableIsRefusedUntilAccepted() {
        Lab lab = new Lab(folder);
        lab.appendAll("first", "SELECT 1 AS a", "second", "SELECT 1 AS b");
        assertThat(lab.run(0, "tables.t.table = ./mistyped").exitCode()).isEqualTo(3);
        assertThat(lab.run(0, "tables.t.table = ./first").exitCode()).isZero();
        String config = "tables.t.table = ./second";
        assertThatThrownBy(() -> lab.run(0, config))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("accept --table t");
        lab.at(night(0), config).accept(AcceptOptions.of("t", "rebuilt"));
        assertThat(trouble(lab.run(0, config))).isEmpty();
    }
}
