package io.factwatch.check.type;

import static java.util.stream.Collectors.joining;

import io.factwatch.check.Check;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Findings;
import io.factwatch.check.Need;
import io.factwatch.check.Status;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.check.series.Sentences;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.Severity;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Offenders;
import io.factwatch.measure.Scope;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A rule that every row has to keep. It counts the rows of the whole table that break it, from their counts by day. */
abstract class RowRuleCheck implements Check {
    /**
     * One thing that rows must keep.
     *
     * @param broken SQL that is true of a row that breaks it; NULL counts as false, as in a constraint
     * @param wording follows "rows", as in "with a null in amount"
     */
    record RowRule(@Nullable String column, String broken, String wording) {}

    /** A column as SQL names it. Its type is unknown where SQL is generated without the table. */
    record Named(String name, String sql, @Nullable Field field) {}

    /** So many rows, or such a share of them, may break the rule. */
    private record Tolerance(double amount, boolean isShare) {
        static Tolerance parse(String text) {
            return text.contains("%")
                    ? new Tolerance(Values.share(text), true)
                    : new Tolerance(Values.integer(0, 999_999_999).apply(text), false);
        }

        long rowsOf(long all) {
            return isShare
                    ? BigDecimal.valueOf(amount)
                            .multiply(BigDecimal.valueOf(all))
                            .longValue()
                    : (long) amount;
        }
    }

    private final TableConfig table;
    private final CheckConfig config;
    private final Scope scope;
    private final Tolerance tolerance;
    private final @Nullable Tolerance blockTolerance;

    RowRuleCheck(TableConfig table, CheckConfig config) {
        Settings settings = config.settings();
        this.table = table;
        this.config = config;
        scope = Scope.of(config.where());
        tolerance = settings.parsed("tolerance", Tolerance::parse).orElse(new Tolerance(0, false));
        blockTolerance = settings.parsed("block-tolerance", Tolerance::parse).orElse(null);
        if (blockTolerance != null
                && blockTolerance.isShare == tolerance.isShare
                && blockTolerance.amount < tolerance.amount) {
            settings.problem(
                    "block-tolerance",
                    "the tolerance that blocks is the wider one, so it cannot lie below `tolerance`.");
        }
    }

    /** {@code columns} finds a column by the name that the config gives it. */
    abstract List<RowRule> rules(Function<String, Named> columns);

    /** The measure that counts the rows which break a rule. */
    Measure measure(Scope rows, RowRule rule, StructType schema) {
        return Measure.matching(rows, rule.broken);
    }

    private List<RowRule> rules(StructType schema) {
        return rules(name -> {
            Field field = Field.resolve(schema, name);
            return new Named(field.name(), Sql.identifier(field.path()), field);
        });
    }

    @Override
    public final List<Need> needs(Target target) {
        target.day();
        return List.of(new Need.Figures(
                Stream.concat(Stream.of(Measure.rows(scope)), offendingMeasures(target, List.of()).stream())
                        .toList()));
    }

    @Override
    public final List<Measure> offendingMeasures(Target target, List<Verdict> verdicts) {
        StructType schema = target.table().schema();
        return rules(schema).stream().map(rule -> measure(scope, rule, schema)).toList();
    }

    @Override
    public final List<Need> furtherNeeds(Target target, CheckContext context) {
        return context.measures().stream()
                .skip(1)
                .filter(counted -> context.measured().total(counted) > allowed(context))
                .<Need>map(counted -> new Need.CountedRows(
                        counted, Set.copyOf(context.measured().presentDays())))
                .toList();
    }

    private long allowed(CheckContext context) {
        long rows = context.measured().total(context.measures().get(0));
        return blockTolerance == null
                ? tolerance.rowsOf(rows)
                : Math.min(tolerance.rowsOf(rows), blockTolerance.rowsOf(rows));
    }

    @Override
    public final Findings judge(CheckContext context) {
        List<RowRule> rules = rules(context.schema());
        return Findings.of(IntStream.range(0, rules.size())
                .mapToObj(index ->
                        judge(context, rules.get(index), context.measures().get(index + 1)))
                .toList());
    }

    private Verdict judge(CheckContext context, RowRule rule, Measure counted) {
        Offenders broken = Offenders.stored(
                context.history(), counted, Scope.UNSPLIT, context.measured().presentDays());
        long rows = context.measured().total(context.measures().get(0));
        long allowed = allowed(context);
        boolean fails = broken.count() > allowed;
        LocalDate readFrom = context.history().readFrom();
        String message = table.key() + " has " + (broken.count() == 0 ? "no rows" : Words.count(broken.count(), "row"))
                + Sentences.filter(config.where()) + " " + rule.wording
                + (broken.count() == 0
                        ? ""
                        : ", of " + Words.number((double) rows) + " (" + Words.percent((double) broken.count() / rows)
                                + "), where "
                                + (allowed == 0
                                        ? "there should be none"
                                        : "up to " + Words.number((double) allowed) + " may"));
        boolean blocks = blockTolerance != null && broken.count() > blockTolerance.rowsOf(rows);
        return Verdict.of(fails ? Status.FAIL : Status.PASS, message)
                .about(rule.column, null, null)
                .offenders(broken)
                .band(0.0, null, (double) allowed)
                .rows(rows)
                .severity(blocks ? Severity.BLOCK : null)
                .adding(fails && table.day() != null ? place(context.history().series(counted, Scope.UNSPLIT)) : null)
                .adding(
                        blocks && blockTolerance != null
                                ? "it blocks because it is above " + Words.number((double) blockTolerance.rowsOf(rows))
                                : null)
                .adding(
                        readFrom == null
                                ? null
                                : "this covers only part of the table: rows before " + readFrom
                                        + " count only if their day has changed since")
                .build();
    }

    private static String place(DaySeries broken) {
        List<LocalDate> days = broken.days();
        if (days.isEmpty()) {
            return "they have no day";
        }
        return (days.size() == 1
                        ? "the affected day is " + days.get(0)
                        : "the affected days are " + days.get(0) + " to " + days.get(days.size() - 1) + " ("
                                + Words.count(days.size(), "day") + ")")
                + (broken.undated() > 0 ? ", and some have none" : "");
    }

    @Override
    public final String definition() {
        return Json.digest(unresolved().stream().map(RowRule::broken).toList());
    }

    private List<RowRule> unresolved() {
        return rules(name -> new Named(name, Sql.column(name), null));
    }

    private String select(List<RowRule> rules) {
        String broken = rules.stream().map(rule -> Sql.bracketed(rule.broken)).collect(joining(" OR "));
        return "SELECT *\nFROM " + table.table().sql() + "\nWHERE "
                + (config.where() == null
                        ? broken
                        : "CASE WHEN " + Sql.bracketed(config.where()) + " THEN " + broken + " END");
    }

    /** With a tolerance, it is one row for each rule that too many rows break. */
    @Override
    public final Optional<String> plainSql() {
        if (tolerance.amount == 0) {
            return Optional.of(select(unresolved()));
        }
        String allowed =
                BigDecimal.valueOf(tolerance.amount).stripTrailingZeros().toPlainString()
                        + (tolerance.isShare ? " * count(*)" : "");
        return Optional.of(unresolved().stream()
                .map(rule ->
                        "SELECT " + Sql.literal(rule.wording) + " AS problem, count_if(" + Sql.bracketed(rule.broken)
                                + ") AS offending_rows\nFROM " + table.table().sql()
                                + (config.where() == null ? "" : "\nWHERE " + Sql.bracketed(config.where()))
                                + "\nHAVING count_if(" + Sql.bracketed(rule.broken) + ") > " + allowed)
                .collect(joining("\nUNION ALL\n")));
    }

    @Override
    public final Optional<String> offendingRows(Target target, List<LocalDate> days) {
        return Optional.of(select(rules(target.table().schema())));
    }

    @Override
    public final boolean showsRows() {
        return true;
    }
}
