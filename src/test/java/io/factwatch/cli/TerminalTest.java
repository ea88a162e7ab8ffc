package io.factwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Verdict;
import io.factwatch.config.Severity;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.testing.Failures;
import io.factwatch.testing.Lab;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private static List<String> lines(List<Result> results) {
        return Terminal.lines(new RunSummary("r", results, List.of(), List.of()));
    }

    @Test
    void aLoadThatRanTwiceIsOneStory() {
        assertThat(String.join("\n", lines(Failures.loadedTwice("orders")))).isEqualTo("""

                BLOCK orders fails grain.
                      Cause:     It ran twice.
                      Effect:    It is too high.
                      Related:   WARN orders fails duplicate-rate.
                                 WARN orders fails volume.
                                 WARN orders fails revenue.
                      Next step: Look:
                                 factwatch rows --table orders
                      Owner: sales

                1 table, 4 results: 1 blocking, 3 warnings, 0 errors.""");
    }

    @Test
    void otherDaysOtherTablesAndOtherKindsOfFaultAreOtherStories() {
        List<Result> results = new ArrayList<>(Failures.loadedTwice("orders"));
        results.add(Failures.of("orders", "lines", Severity.WARN, Symptom.MORE_ROWS, Lab.day(1)));
        results.add(Failures.of("orders", "returns", Severity.WARN, Symptom.LOWER_TOTAL, Lab.DAY_ZERO));
        results.add(Failures.of("other", "volume", Severity.WARN, Symptom.MORE_ROWS, Lab.DAY_ZERO));
        results.add(Failures.of(
                "gold",
                "volume",
                Severity.WARN,
                Symptom.MORE_ROWS,
                Lab.DAY_ZERO,
                "first_failing_layer",
                "orders",
                "first_failing_check",
                "grain"));

        assertThat(StoryText.stories(results))
                .extracting(story -> story.lead().tableName() + " "
                        + story.lead().checkName() + " " + story.members().size())
                .containsExactly("orders grain 5", "orders lines 1", "orders returns 1", "other volume 1");
    }

    @Test
    void aRunOnManyTablesEndsWithWhatNeedsAttentionOnOneScreen() {
        List<Result> results = new ArrayList<>();
        for (int index = 0; index < 200; index++) {
            String table = "table_" + index;
            results.add(Failures.result(
                    table,
                    "schema",
                    Severity.WARN,
                    Verdict.of(Status.PASS, "Fine").build()));
            if (index < 60) {
                results.add(Failures.of(table, "fresh".repeat(30), Severity.WARN, Symptom.STALE, null));
            } else if (index < 90) {
                results.add(Failures.result(
                        table, "volume", Severity.WARN, Verdict.error(table, "volume", "the token has expired")));
            }
        }
        results.addAll(Failures.loadedTwice("table_199"));

        List<String> lines = lines(results);

        assertThat(lines.getFirst()).startsWith("ok    200 tables: 200 results passed");
        assertThat(lines.subList(lines.size() - 23, lines.size()))
                .allMatch(line -> line.length() <= 120)
                .startsWith(
                        "",
                        "Needs attention, worst first (details above):",
                        "BLOCK table_199 fails grain. (+3 related)",
                        "ERROR table_60 could not be checked: The token has expired. (+29 related)")
                .endsWith(
                        "      And 44 more, WARN at worst, in table_16, table_17, table_18 and 41 more.",
                        "",
                        "200 tables, 294 results: 1 blocking, 63 warnings, 30 errors.");
    }
}
