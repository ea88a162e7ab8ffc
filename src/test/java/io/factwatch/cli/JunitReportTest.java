package io.factwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.factwatch.check.Status;
import io.factwatch.config.Severity;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class JunitReportTest {
    private static Result result(String check, Status status, Severity severity, String message) {
        return new Result(
                "r",
                Instant.EPOCH,
                "run",
                "orders",
                1L,
                check,
                "rule",
                null,
                null,
                null,
                status,
                severity,
                null,
                null,
                null,
                null,
                null,
                message,
                "sales",
                "https://wiki.example.com/orders",
                Map.of());
    }

    static String find(String xml, String path) throws Exception {
        Document document = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(xml.getBytes(StandardCharsets.UTF_8)));
        return XPathFactory.newDefaultInstance().newXPath().evaluate(path, document);
    }

    @Property(tries = 150, seed = "1")
    void theReportIsRedExactlyWhenTheJobFails(
            @ForAll @Size(max = 3) List<Status> statuses,
            @ForAll Severity severity,
            @ForAll boolean warningsFail,
            @ForAll boolean stored)
            throws Exception {
        RunSummary found = new RunSummary(
                "r",
                statuses.stream()
                        .map(status -> result("sane", status, severity, "A sentence."))
                        .toList(),
                List.of(result("volume", Status.FAIL, Severity.WARN, "Yesterday's.")),
                stored ? List.of() : List.of("Cannot write."),
                List.of("Not sent."),
                false);
        RunSummary summary = warningsFail ? found.failingOnWarnings() : found;
        String xml = JunitReport.of(summary);

        boolean fails = statuses.contains(Status.FAIL)
                && (severity == Severity.BLOCK || (warningsFail && severity == Severity.WARN));
        int code = fails ? 1 : statuses.contains(Status.ERROR) || !stored ? 3 : 0;
        assertThat(summary.exitCode()).isEqualTo(code);
        assertThat(summary.cause().isEmpty()).isEqualTo(code == 0);
        assertThat(find(xml, "concat(boolean(//failure), ' ', boolean(//failure | //error))"))
                .isEqualTo(fails + " " + (code != 0));
        assertThat(find(
                        xml,
                        "/*/@tests = count(//testcase) and /*/@failures = count(//failure) and sum(//testsuite/@errors) = count(//error)"
                                + " and not(//testcase[@name = preceding-sibling::testcase/@name])"))
                .isEqualTo("true");
    }

    @Property(tries = 150, seed = "1")
    void anyTextGivesValidXml(@ForAll String text) throws Exception {
        String awkward = "]]><a b=\"&\uD800 \uFFFF\0 \uD83D\uDE00 " + text;
        String xml = JunitReport.of(new RunSummary(
                "r", List.of(result(awkward, Status.FAIL, Severity.BLOCK, awkward)), List.of(), List.of()));
        assertThat(find(xml, "//failure/@message")).startsWith("]]><a b=\"&? ?? \uD83D\uDE00");
    }

    @Test
    void aWarningIsShownButFailsOnlyOnRequest() throws Exception {
        RunSummary summary = new RunSummary(
                "r", List.of(result("sane", Status.FAIL, Severity.WARN, "Too high.")), List.of(), List.of());
        assertThat(find(JunitReport.of(summary.throwIfFailed()), "//system-out"))
                .isEqualTo("WARN Too high.\nOwner: sales  Runbook: https://wiki.example.com/orders");
        assertThat(find(JunitReport.of(summary.failingOnWarnings()), "//failure/@type"))
                .isEqualTo("warn");
        assertThatThrownBy(summary.failingOnWarnings()::throwIfFailed).hasMessage("Too high.");
    }

    @Test
    void aCommandThatGivesUpStillReports() throws Exception {
        StringWriter out = new StringWriter();
        int code = new Cli(
                        new PrintWriter(out),
                        new PrintWriter(new StringWriter()),
                        unused -> new Session(Lab.spark(), true))
                .execute("run", "--config", "absent.conf", "--format", "junit");
        assertThat(code).isEqualTo(2);
        assertThat(find(out.toString(), "//error/@message")).isEqualTo("There is no file absent.conf.");
    }
}
