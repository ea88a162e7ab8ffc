package io.factwatch.check.type;

import static java.util.stream.Collectors.toMap;
import static org.apache.spark.sql.functions.expr;

import io.factwatch.baseline.Direction;
import io.factwatch.baseline.MetricKind;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.check.series.DailyCheck;
import io.factwatch.check.series.MetricSeries;
import io.factwatch.check.series.RuleSettings;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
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
    protected List<Measure> figures(Target target, Scope scope) {
        if (predicate != null) {
            return List.of(Measure.matching(scope, predicate));
        }
        Field field = target.field(Objects.requireNonNull(column));
        if (values.isEmpty()) {
            return List.of(Measure.rows(scope.and(Scope.Split.of(field))));
        }
        Column condition = field.kind().isNumeric() || field.type() instanceof StringType
                ? field.column()
                        .isin(values.stream()
                                .map(value -> expr(Literals.of(field, value)))
                                .toArray())
                : field.column().cast("string").isin(values.toArray());
        return List.of(Measure.count(scope, field.definition() + " in " + Json.write(values), condition));
    }

    @Override
    protected List<MetricSeries> series(CheckContext context, List<Measure> figures, String segment) {
        History history = context.history();
        String name = column == null ? null : context.field(column).name();
        Measure counted = figures.get(0);
        if (predicate != null || !values.isEmpty()) {
            String what =
                    predicate != null ? predicate.replaceAll("\\s+", " ") : name + " = " + String.join(" or ", values);
            return List.of(MetricSeries.share(history, name, segment, counted, what));
        }
        Measure all = Measure.rows(scope(context));
        DaySeries rows = history.series(all, segment);
        LocalDate newest = context.days().newest();
        List<LocalDate> recent = rows.days().stream()
                .filter(day -> (!day.isAfter(newest) && day.isAfter(newest.minusDays(FREQUENT_DAYS)))
                        || context.days().days().containsKey(day))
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
        // A value that has vanished is no longer frequent, and its failures are not over for that.
        Stream<String> failing = peaks.keySet().stream()
                .sorted()
                .filter(part -> context.days().days().keySet().stream()
                        .anyMatch(day -> context.past()
                                .blockingSince(new Verdict.Subject(name, Scope.label(part), judgesDays() ? day : null))
                                .isPresent()));
        Stream<String> frequent = peaks.entrySet().stream()
                .filter(peak -> peak.getValue() >= FREQUENT)
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(MOST_FREQUENT)
                .map(Map.Entry::getKey);
        return Stream.concat(frequent, failing)
                .distinct()
                .map(part -> new MetricSeries(
                        name,
                        part,
                        MetricKind.SHARE,
                        List.of(counted),
                        source -> MetricSeries.shareOf(source.series(counted, part), source.series(all, segment)),
                        true,
                        false,
                        MetricSeries.firstDayOf(segment, rows),
                        share -> name + " = " + Scope.lastValue(part) + " in " + Words.percent(share) + " of rows"))
                .toList();
    }

    @Override
    public boolean addsUp() {
        return super.addsUp() && (predicate != null || !values.isEmpty());
    }
}
