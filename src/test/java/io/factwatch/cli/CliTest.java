package io.factwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Json;
import io.factwatch.testing.Lab;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CliTest {
    @TempDir
    Path folder;

    private record Outcome(int code, String out, String err) {}

    private Outcome run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = new Cli(
                        new PrintWriter(out),
                        new PrintWriter(err),
                        unused -> new Session(Lab.spark().newSession(), true))
                .execute(Arrays.stream(arguments)
                        .map(argument -> argument.replace("$DIR", folder.toString()))
                        .toArray(String[]::new));
        assertThat(err.toString()).doesNotContain("\tat ");
        return new Outcome(code, out.toString(), err.toString());
    }

    @Test
    void aNewUserGoesFromATableToAMonitor() throws IOException {
        assertThat(run(
                                "sql",
                                "CREATE TABLE delta.`$DIR/t` USING delta AS " + Lab.rows(0, 40, "100")
                                        + "; SELECT 1 AS a, NULL AS a",
                                "--format",
                                "json")
                        .out())
                .isEqualTo("{\"a\":1,\"a\":null}\n");
        Files.writeString(folder.resolve("f.conf"), run("init", "$DIR/t").out());
        String now = Lab.night(40).toString();
        assertThat(run("validate", "--config", "$DIR/f.conf").out()).endsWith("The config is valid.\n");
        assertThat(run("backtest", "--config", "$DIR/f.conf", "--now", now, "--out", "$DIR/b.html")
                        .out())
                .contains("Would have fired on no day.");
        assertThat(folder.resolve("b.html")).content().contains("Factwatch backtest");
        assertThat(run("run", "--config", "$DIR/f.conf", "--now", now))
                .extracting(Outcome::code, outcome -> outcome.out().endsWith("0 blocking, 0 warnings, 0 errors.\n"))
                .containsExactly(0, true);

        run("sql", "INSERT INTO delta.`$DIR/t` " + Lab.rows(40, 40, "2"));
        Outcome blocked = run("run", "--config", "$DIR/f.conf", "--now", now);
        assertThat(blocked.code()).isEqualTo(1);
        assertThat(blocked.out()).contains("\nBLOCK t has 2 duplicated keys on (id)");
        JsonNode grain = Json.read(
                run("scan", "--config", "$DIR/f.conf", "--format", "json", "--run-id", "77")
                        .out()
                        .lines()
                        .findFirst()
                        .orElseThrow(),
                JsonNode.class);
        assertThat(Stream.of("run_id", "job", "status", "observed", "day")
                        .map(name -> grain.get(name).asText()))
                .containsExactly("77", "scan", "fail", "2.0", "null");
        assertThat(run("sql", "--config", "$DIR/f.conf", "SELECT check_name, job FROM open_failures")
                        .out())
                .isEqualTo("check_name  job\ngrain       scan\n");
        assertThat(run("alerts", "--config", "$DIR/f.conf").code()).isEqualTo(1);
        String id = run("incident", "--config", "$DIR/f.conf").out().substring(0, 8);
        assertThat(run("incident", "mark", id, "false-alarm", "--config", "$DIR/f.conf")
                        .out())
                .contains("false alarm");

        assertThatThrownBy(() -> Task.main(new String[] {"scan", "--config", "file://" + folder.resolve("f.conf")}))
                .isInstanceOf(FactwatchException.class)
                .hasMessageContaining("2 duplicated keys");
        assertThat(Lab.spark().sparkContext().isStopped()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        rnu                                            | Did you mean
        run                                            | --config
        run --config $DIR/none.conf                    | There is no file
        run --config $DIR/f.conf --table ordres        | Did you mean orders?
        run --config $DIR/f.conf --day 3/9/2026        | a date such as
        run --config $DIR/f.conf --now yesterday       | a time with its offset
        run --config $DIR/f.conf --slice a)or(b        | brackets closed
        run --config $DIR/f.conf                       | embedded Spark has no catalog
        generate --config $DIR/f.conf --out $DIR/out   | an `owner` and a `runbook`
        init $DIR/nowhere                              | does not exist
        sql SELEKT                                     | PARSE_SYNTAX_ERROR
        """)
    void badUsageGetsOneClearMessage(String arguments, String expected) throws IOException {
        Files.writeString(folder.resolve("f.conf"), "factwatch { store = main.watch, tables.orders.table = a.b }");
        Outcome outcome = run(arguments.split(" ", -1));
        assertThat(outcome.err()).contains(expected);
        assertThat(outcome).extracting(Outcome::code, Outcome::out).containsExactly(2, "");
    }
}
