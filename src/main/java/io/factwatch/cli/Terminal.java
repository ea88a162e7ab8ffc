package io.factwatch.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.factwatch.check.Status;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.common.Words;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Explanation;
import io.factwatch.store.Result;
import io.factwatch.store.Story;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results as the terminal shows them. What needs attention comes last, where it stays in sight. */
final class Terminal {
    private static final int FAILURES_PER_CHECK = 10;
    /** A run with more lines of failures than this ends with a list of them. */
    private static final int SCREEN_LINES = 20;
    /** Beyond this many tables, what passed takes one line, so that the failures stay in sight. */
    private static final int FOUND_TABLES_SHOWN = 10;

    private static final int WIDEST_PADDING = 60;

    private Terminal() {}

    /** Values from a table must not steer the terminal. */
    static String plain(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }

    static List<String> lines(RunSummary summary) {
        List<String> lines = passed(summary);
        List<Result> open = summary.stillOpen();
        open.stream()
                .limit(FAILURES_PER_CHECK)
                .forEach(result -> lines.add(line(
                        "OPEN", "From an earlier run: " + Explanation.of(result).headline())));
        if (open.size() > FAILURES_PER_CHECK) {
            lines.add(line("", "And " + (open.size() - FAILURES_PER_CHECK) + " more from earlier runs."));
        }
        List<Story<Result>> stories = StoryText.stories(summary.results());
        int before = lines.size();
        for (Story<Result> story : stories) {
            lines.add("");
            lines.addAll(StoryText.lines(story, FAILURES_PER_CHECK));
        }
        List<String> attention = StoryText.attention(stories);
        if (lines.size() - before > SCREEN_LINES && !attention.isEmpty()) {
            lines.add("");
            lines.addAll(attention);
        }
        lines.add("");
        lines.add(tally(summary));
        return lines;
    }

    private static List<String> passed(RunSummary summary) {
        List<String> lines = new ArrayList<>();
        List<Result> rest =
                summary.results().stream().filter(result -> !result.isTrouble()).toList();
        // The tables of a schema share the start of their keys, and those that are named one by one make one more
        // group.
        for (List<Result> entry : grouped(rest, Terminal::schemaOf)) {
            long tables = entry.stream().map(Result::tableName).distinct().count();
            if (tables > FOUND_TABLES_SHOWN) {
                long passed = entry.stream()
                        .filter(result -> result.status() == Status.PASS)
                        .count();
                String schema = schemaOf(entry.get(0));
                lines.add(line(
                        "ok",
                        Words.count(tables, "table") + (schema.isEmpty() ? "" : " of " + schema) + ": "
                                + Words.count(passed, "result") + " passed, and "
                                + Words.number((double) (entry.size() - passed))
                                + " had no rows or history to judge by."));
            } else {
                grouped(entry, result -> List.of(result.tableName(), result.checkName(), result.status()))
                        .forEach(own -> lines.add(calm(own)));
            }
        }
        return lines;
    }

    private static String schemaOf(Result result) {
        return result.tableName().substring(0, Math.max(0, result.tableName().indexOf('.')));
    }

    static Optional<String> contact(@Nullable String owner, @Nullable String runbook) {
        return Stream.concat(
                        Stream.ofNullable(owner).map(name -> "Owner: " + name),
                        Stream.ofNullable(runbook).map(link -> "Runbook: " + link))
                .reduce((left, right) -> left + "  " + right);
    }

    private static String calm(List<Result> own) {
        Result first = own.get(0);
        String label = first.status() == Status.PASS ? "ok" : "-";
        if (own.size() == 1) {
            return line(label, first.message());
        }
        String outcome = first.status() == Status.PASS
                ? " passed"
                : first.status() == Status.NO_DATA ? " had no rows to judge" : " not judged yet, for lack of history";
        return line(
                label,
                first.tableName() + " " + first.checkName() + ": " + Words.count(own.size(), "result") + outcome + ".");
    }

    static String tally(RunSummary summary) {
        long blocking = summary.results().stream().filter(Result::blocks).count();
        return Words.count(
                        summary.results().stream()
                                .filter(result -> !result.checkType().equals(WatchedSchema.LISTING))
                                .map(Result::tableName)
                                .distinct()
                                .count(),
                        "table")
                + ", " + Words.count(summary.results().size(), "result") + ": " + blocking
                + " blocking, " + Words.count(summary.failures().size() - blocking, "warning") + ", "
                + Words.count(summary.errors().size(), "error") + ".";
    }

    static String line(String label, String text) {
        return String.format(Locale.ROOT, "%-6s%s", label, text);
    }

    private static Collection<List<Result>> grouped(List<Result> results, Function<Result, Object> key) {
        return results.stream()
                .collect(groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Rows of cells, in columns. */
    static List<String> table(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> Math.min(
                        WIDEST_PADDING,
                        rows.stream()
                                .mapToInt(row -> row.get(column).length())
                                .max()
                                .orElse(0)))
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> row.get(column)
                                + " "
                                        .repeat(Math.max(
                                                0,
                                                widths[column] - row.get(column).length())))
                        .collect(joining("  "))
                        .stripTrailing())
                .toList();
    }
}
