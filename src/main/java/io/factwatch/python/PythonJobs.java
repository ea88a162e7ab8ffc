package io.factwatch.python;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.Attempt;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.job.Audit;
import io.factwatch.job.AuditOptions;
import io.factwatch.job.Factwatch;
import io.factwatch.job.RunOptions;
import io.factwatch.job.RunSummary;
import io.factwatch.store.StoreRows;
import java.time.Clock;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * {@link Factwatch} without overloads, enums or dates, which py4j passes badly. Whatever goes wrong is thrown as a {@link
 * FactwatchException}, whose message is all that Python shows.
 */
public final class PythonJobs {
    private enum FailOn {
        BLOCK,
        WARN,
        NEVER
    }

    private final SparkSession spark;
    private final Factwatch factwatch;

    /** @param now the clock, as ISO text with an offset; null for the real one */
    public PythonJobs(SparkSession spark, String config, @Nullable String now) {
        this.spark = spark;
        Clock clock = now == null
                ? null
                : Clock.fixed(
                        parse(
                                        "now",
                                        now.replace(' ', 'T'),
                                        OffsetDateTime::parse,
                                        "a time with its zone, such as 2026-03-10T05:00:00Z")
                                .toInstant(),
                        ZoneOffset.UTC);
        factwatch = Attempt.of(() -> Factwatch.of(spark, config))
                .map(jobs -> clock == null ? jobs : jobs.withClock(clock))
                .get();
    }

    public Outcome run(
            List<String> tables, @Nullable String day, @Nullable String slice, @Nullable String runId, String failOn) {
        FailOn level = choice("fail_on", failOn, FailOn.class);
        LocalDate judged = day == null ? null : parse("day", day, LocalDate::parse, "a date such as 2026-03-09");
        return Attempt.of(() -> outcome(factwatch.run(new RunOptions(tables, judged, slice, runId)), level, null))
                .get();
    }

    public Outcome scan(List<String> tables, @Nullable String runId, String failOn) {
        FailOn level = choice("fail_on", failOn, FailOn.class);
        return Attempt.of(() -> outcome(factwatch.scan(new RunOptions(tables, null, null, runId)), level, null))
                .get();
    }

    public Outcome audit(
            String table,
            Dataset<Row> batch,
            String mode,
            @Nullable String replaceWhere,
            @Nullable String runId,
            String failOn) {
        FailOn level = choice("fail_on", failOn, FailOn.class);
        AuditOptions options = new AuditOptions(choice("mode", mode, AuditOptions.Mode.class), replaceWhere, runId);
        return Attempt.of(() -> factwatch.audit(table, batch, options))
                .map(audit -> outcome(audit.summary(), level, audit))
                .get();
    }

    public Dataset<Row> rows(String table, String check) {
        return Attempt.of(() -> factwatch.rows(table, check)).get();
    }

    private Outcome outcome(RunSummary found, FailOn level, @Nullable Audit audit) {
        RunSummary summary = level == FailOn.WARN ? found.failingOnWarnings() : found;
        boolean failed = summary.exitCode() != 0;
        return new Outcome(
                StoreRows.of(spark, summary.results()),
                summary.exitCode(),
                (failed && audit != null ? "The batch did not pass its audit. As if it had been written:\n" : "")
                        + summary.cause(),
                failed && level != FailOn.NEVER,
                new ArrayList<>(summary.unsent()),
                audit);
    }

    private static <T> T parse(String name, String text, Function<String, T> parser, String expected) {
        try {
            return parser.apply(text);
        } catch (DateTimeParseException e) {
            throw new UsageException(name + " is " + expected + ", not '" + text + "'.");
        }
    }

    private static <E extends Enum<E>> E choice(String name, String text, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        return choices.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new UsageException(name + " is one of "
                        + choices.stream().map(Words::lowerCase).collect(joining(", ")) + ", not '" + text + "'."));
    }
}
