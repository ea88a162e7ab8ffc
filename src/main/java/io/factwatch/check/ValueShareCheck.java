package io.factwatch.check;

import static java.util.stream.Collectors.toMap;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.baseline.Direction;
import io.factwatch.baseline.Figure;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.ValueKind;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The share of rows with certain values or that meet a predicate, or else the shares of a column's frequent values. */
final class ValueShareCheck extends DailyCheck {
    private static final double FREQUENT = 0.01;
    private static final int MOST_FREQUENT = 20;
    private static final int FREQUENT_DAYS = 28;

    private final @Nullable String column;
    private final List<String> values;
    private final @Nullable String predicate;

    ValueShareCheck(TableConfig table, CheckConfig config) {
        super(table, config, RuleSettings.share(config.settings(), SHARE_WIDTH, Direction.BOTH));
        Settings settings = config.settings();
        column = settings.text("column").orElse(null);
        values = settings.list("values", Function.identity());
        predicate = settings.parsed("predicate", Values::expression).orElse(null);
        if (settings.has("predicate") ? settings.has("values") : !settings.has("column")) {
            settings.problem("value-share takes either `column` (with or without `values`) or `predicate`.");
        }
    }

    @Override
    public String definition() {
        return Json.write(Arrays.asList(super.definition(), values, predicate));
    }

    @Override
    List<Measure> figures(Target target, Scope scope) {
        if (predicate != null) {
            return List.of(Measure.matching(scope, predicate));
        }
        Field field = target.field(Objects.requireNonNull(column));
        if (values.isEmpty()) {
            return List.of(Measure.rows(scope.and(Scope.Split.of(field))));
        }
        Column condition = field.kind().isNumeric()
                ? field.column()
                        .isin(values.stream().map(value -> number(field, value)).toArray())
                : field.column().cast("string").isin(values.toArray());
        if (field.type() instanceof StringType) {
            // No cast, so that a collation keeps its say.
            condition = field.column().isin(values.toArray());
        }
        return List.of(Measure.count(scope, field.definition() + " in " + Json.write(values), condition));
    }

    private static Column number(Field field, String value) {
        try {
            Column exact = lit(new BigDecimal(value.strip()));
            return field.kind() == ValueKind.FLOATING ? exact.cast(field.type()) : exact;
        } catch (NumberFormatException e) {
            throw new FactwatchException(field.name() + " holds numbers, and the value " + value + " is not one", e);
        }
    }

    @Override
    List<Line> lines(Evidence evidence, List<Measure> figures, String segment) {
        History history = evidence.history();
        String name = column == null ? null : evidence.field(column).name();
        Measure counted = figures.get(0);
        if (predicate != null || !values.isEmpty()) {
            String what =
                    predicate != null ? predicate.replaceAll("\\s+", " ") : name + " = " + String.join(" or ", values);
            return List.of(Line.share(history, name, segment, counted, what));
        }
        DaySeries rows = history.series(Measure.rows(scope(evidence)), segment);
        List<LocalDate> recent = rows.days().stream()
                .filter(day -> !day.isAfter(evidence.days().newest()))
                .filter(day -> day.isAfter(evidence.days().newest().minusDays(FREQUENT_DAYS))
                        || evidence.days().judged().contains(day))
                .toList();
        Map<String, Double> peaks = history.segments(counted.scope()).stream()
                .filter(part -> Scope.parent(part).equals(segment))
                .collect(toMap(
                        part -> part,
                        part -> recent.stream()
                                .mapToDouble(
                                        day -> history.series(counted, part).on(day) / rows.on(day))
                                .max()
                                .orElse(0)));
        return peaks.entrySet().stream()
                .filter(peak -> peak.getValue() >= FREQUENT)
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(MOST_FREQUENT)
                .map(Map.Entry::getKey)
                .map(part -> new Line(
                        name,
                        part,
                        Figure.SHARE,
                        List.of(counted),
                        rows,
                        day -> history.series(counted, part).on(day) / rows.on(day),
                        Line.firstDayOf(segment, rows),
                        share -> name + " = " + Scope.lastValue(part) + " in " + Words.percent(share) + " of rows"))
                .toList();
    }

    @Override
    public boolean addsUp() {
        return super.addsUp() && (predicate != null || !values.isEmpty());
    }
}
