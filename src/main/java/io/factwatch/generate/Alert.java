package io.factwatch.generate;

import static java.util.stream.Collectors.joining;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Sql;
import io.factwatch.common.Templates;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Policy;
import io.factwatch.config.StoreConfig;
import io.factwatch.store.StoreViews;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One alert, as SQL over the metrics table.
 *
 * @param name the key of a table or a schema, followed by {@code .warn} or by the name of a check with its own owner
 * @param steps the named steps of its queries; the last, {@code offenders}, has no rows when all is well
 * @param subscribers the workspace users and notification destinations that {@code notify} names
 */
public record Alert(
        String name,
        String title,
        String steps,
        @Nullable String owner,
        @Nullable String runbook,
        List<String> subscribers) {
    /** The first step's name. */
    private static final String HISTORY = "history";

    /** The alerts of every table and schema. A schema's go by the form of its tables' keys, so they cover tables still to come. */
    public static List<Alert> all(ResolvedConfig resolved) {
        return all(resolved, StoreViews.REAL_CLOCK);
    }

    /** The same by another clock, given as SQL. */
    static List<Alert> all(ResolvedConfig resolved, String clock) {
        return resolved.entries().stream()
                .flatMap(table -> of(
                        resolved.store(), table, resolved.schemaOf(table.key()).isPresent(), clock))
                .toList();
    }

    private static Stream<Alert> of(StoreConfig store, WatchedTable table, boolean isSchema, String clock) {
        Policy policy = table.config().policy();
        String key = table.key();

        List<CheckConfig> owned = table.checks().stream()
                .map(ConfiguredCheck::config)
                .filter(CheckConfig::ownOwner)
                .toList();
        String others = owned.stream()
                .map(check -> " AND check_name <> " + Sql.literal(check.name()))
                .collect(joining());
        String overdue = table.schedule().entrySet().stream()
                .map(job -> overdue(table, job.getKey(), job.getValue(), clock))
                .collect(joining());
        List<String> subscribers = policy.notifying();
        BinaryOperator<String> open = (condition, more) -> steps(store, key, isSchema, clock, condition, more);
        return Stream.concat(
                Stream.of(
                        new Alert(
                                key,
                                key
                                        + (isSchema
                                                ? " is overdue, or has a blocked or broken table"
                                                : " is blocked, broken or overdue"),
                                open.apply("(status = 'error' OR severity = 'block')" + others, overdue),
                                policy.owner(),
                                policy.runbook(),
                                subscribers),
                        new Alert(
                                key + ".warn",
                                key + " has warnings",
                                open.apply("status = 'fail' AND severity = 'warn'" + others, ""),
                                policy.owner(),
                                policy.runbook(),
                                subscribers)),
                owned.stream()
                        .map(check -> new Alert(
                                key + "." + check.name(),
                                key + " fails " + check.name(),
                                open.apply("check_name = " + Sql.literal(check.name()), ""),
                                check.owner(),
                                check.runbook(),
                                check.notifying())));
    }

    private static String steps(
            StoreConfig store, String key, boolean isSchema, String clock, String condition, String overdue) {
        String lastRuns = !isSchema
                ? ""
                : fill(
                        "last_runs.sql",
                        Map.of("query", StoreViews.lastRuns(HISTORY, clock).indent(2)));
        String open = isSchema
                ? StoreViews.openSince(HISTORY, "SELECT * FROM last_runs", clock)
                : StoreViews.open(HISTORY, clock);
        return fill(
                "steps.sql",
                Map.of(
                        "metrics",
                        store.metrics().sql(),
                        "tables",
                        "table_name = " + Sql.literal(key)
                                + (isSchema ? " OR startswith(table_name, " + Sql.literal(key + ".") + ")" : ""),
                        "last_runs",
                        lastRuns,
                        "open",
                        open.indent(2),
                        "condition",
                        condition,
                        "overdue",
                        overdue));
    }

    private static String fill(String template, Map<String, String> values) {
        return Templates.fill(Alert.class, template, values);
    }

    private static String overdue(WatchedTable table, String job, Duration every, String clock) {
        Policy policy = table.config().policy();
        return fill(
                "overdue.sql",
                Map.of(
                        "table",
                        Sql.literal(table.key()),
                        "every",
                        Words.duration(every),
                        "effect",
                        Sql.literal(WatchedTable.OVERDUE_EFFECT + "."),
                        "advice",
                        Sql.literal(WatchedTable.OVERDUE_ADVICE + "."),
                        "now",
                        clock,
                        "job",
                        job,
                        "seconds",
                        String.valueOf(every.toSeconds()),
                        "opening",
                        Sql.literal(table.overdue(job)),
                        "owner",
                        text(policy.owner()),
                        "runbook",
                        text(policy.runbook())));
    }

    private static String text(@Nullable String value) {
        return value == null ? "CAST(NULL AS STRING)" : Sql.literal(value);
    }

    /** The query that returns no rows when all is well. */
    public String offenders() {
        return steps + "SELECT since, day, check_name, status, message, owner, runbook\nFROM offenders\n";
    }

    /** The query that always returns one row: {@code violations}, {@code messages}, {@code owner} and {@code runbook}. */
    public String query() {
        return fill(
                "alert.sql", Map.of("steps", steps.stripTrailing(), "owner", text(owner), "runbook", text(runbook)));
    }
}
