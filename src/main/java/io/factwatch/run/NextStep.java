package io.factwatch.run;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Message;
import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.common.Errors;
import io.factwatch.common.Launcher;
import io.factwatch.common.Location;
import io.factwatch.config.TableConfig;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.JobKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * What to do about a failure, with a command for it. The command is for a shell where the launcher started the job.
 * Elsewhere, as in a notebook or a Databricks job, there may be no launcher and no config file, so it is plain SQL.
 */
record NextStep(TableConfig table, Target target, ConfiguredCheck check, Execution run, boolean hasHistory) {
    private static final int LONGEST_QUERY = 500;

    Message addTo(Message message, Verdict verdict) {
        if (run.kind() == JobKind.AUDIT) {
            return verdict.status() == Status.ERROR
                    ? message.advising("Fix the cause, and audit the batch again before you write it", null)
                    : message.advising(DryRun.ADVICE, null);
        }
        Launcher launcher = run.launcher();
        return launcher == null ? inSql(message, verdict) : inShell(message, verdict, launcher);
    }

    private Message inShell(Message message, Verdict verdict, Launcher launcher) {
        Stream<String> narrowing = Stream.concat(
                Stream.ofNullable(run.day()).map(day -> "--day=" + day),
                Stream.ofNullable(run.slice()).map(slice -> "--slice=" + slice));
        String again = launcher.command(
                run.kind() == JobKind.SCAN ? "scan" : "run",
                Stream.concat(Stream.of("--table", table.key()), narrowing).toArray(String[]::new));
        if (verdict.status() == Status.ERROR) {
            return message.advising("Fix the cause, then check the table again", again);
        }
        if (check.check().showsRows()) {
            return message.advising(
                    "List the rows", launcher.command("rows", "--table", table.key(), "--check", check.name()));
        }
        if (check.check().symptom(verdict) == Symptom.CHANGED_SCHEMA) {
            return message.advising(
                    "Undo the change or, only if it is intended, accept it",
                    launcher.command(
                            "accept", "--table", table.key(), "--check", check.name(), "--reason", "intended change"));
        }
        return hasHistory
                ? message.advising(lookAtWrites(verdict), launcher.sql(history()))
                : message.advising("Fix the load, then check the table again", again);
    }

    private Message inSql(Message message, Verdict verdict) {
        if (verdict.status() == Status.ERROR) {
            return message.advising(
                    "Fix the cause and run the job again. To see whether the table can be read",
                    "DESCRIBE TABLE " + name());
        }
        Optional<String> query = check.check()
                .plainSql()
                // A query that the user wrote may hold a secret, and this goes to webhooks.
                .filter(unused -> !check.config().type().equals("sql"))
                // The plain query is about the day before it is run, and the failure may be about another.
                .flatMap(plain -> verdict.day() == null
                        ? Optional.of(plain)
                        : check.check().offendingRows(target, List.of(verdict.day())))
                .flatMap(NextStep::onOneLine);
        if (query.isPresent()) {
            return message.advising("List what breaks the check", query.get());
        }
        String rows = check.check().showsRows() ? "Call `rows` with this table and check to list the rows. " : "";
        return hasHistory
                ? message.advising(rows + lookAtWrites(verdict), history())
                : message.advising(rows + "See a sample of the table", "SELECT * FROM " + name() + " LIMIT 20");
    }

    private String lookAtWrites(Verdict verdict) {
        return switch (check.check().symptom(verdict)) {
            case STALE, FEWER_ROWS -> "See whether the load ran, and how many rows it wrote";
            case CHANGED_SCHEMA, RESTATED -> "Undo the change, or accept it if it is intended. To see who made it";
            case DUPLICATES, MORE_ROWS -> "See which job wrote the rows, and whether it ran twice";
            case HIGHER_TOTAL, LOWER_TOTAL, WRONG_VALUES, UNLIKE_SOURCE -> "See which job wrote to the table last";
        };
    }

    private String history() {
        return "DESCRIBE HISTORY " + name() + " LIMIT 5";
    }

    private String name() {
        return new Location(table.table().toString()).sql();
    }

    /** Nothing if it is long, holds credentials, or would mean something else without its line breaks. */
    private static Optional<String> onOneLine(String query) {
        boolean breakInQuotes = query.lines()
                .anyMatch(line ->
                        Stream.of("'", "\"", "`").anyMatch(quote -> StringUtils.countMatches(line, quote) % 2 == 1));
        return query.length() > LONGEST_QUERY
                        || breakInQuotes
                        || query.contains("--")
                        || !Errors.withoutCredentials(query).equals(query)
                ? Optional.empty()
                : Optional.of(query.strip().replaceAll("\\s*\\R\\s*", " "));
    }
}
