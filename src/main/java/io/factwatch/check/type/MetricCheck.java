package io.factwatch.check.type;

import static org.apache.spark.sql.functions.expr;

import io.factwatch.baseline.MetricKind;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Target;
import io.factwatch.check.series.DailyCheck;
import io.factwatch.check.series.MetricSeries;
import io.factwatch.check.series.RuleSettings;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.ValueKind;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;

/** Any aggregate expression by day. */
final class MetricCheck extends DailyCheck {
    /** A count, a total or a maximum that nothing is taken from or divided by. */
    private static final Pattern GROWING =
            Pattern.compile("(?i)(count|count_if|approx_count_distinct|sum|max)\\s*\\((?!.*\\)\\s*[-/]).*");

    /** One count or total, which is the sum of those of its segments. */
    private static final Pattern TOTAL =
            Pattern.compile("(?i)(count|count_if|sum)\\s*\\((?!\\s*distinct\\b)([^()]|\\([^()]*\\))*\\)");

    private final String value;

    MetricCheck(TableConfig table, CheckConfig config) {
        super(table, config, RuleSettings.amount(config.settings()));
        config.settings().require("value", "the SQL aggregate to take for each day");
        value = config.settings().parsed("value", Values::expression).orElse("count(*)");
    }

    @Override
    protected List<Measure> figures(Target target, Scope scope) {
        DataType type =
                target.table().rows().agg(expr(value)).schema().fields()[0].dataType();
        if (!ValueKind.of(type).isNumeric()) {
            throw new FactwatchException("its value is " + type.simpleString() + ", and a metric has to be a number");
        }
        return List.of(Measure.expression(scope, value));
    }

    @Override
    protected List<MetricSeries> series(CheckContext context, List<Measure> figures, String segment) {
        return List.of(MetricSeries.amount(
                        context.history(),
                        null,
                        segment,
                        MetricKind.SUM,
                        figures.get(0),
                        number -> config.name() + " at " + (Double.isNaN(number) ? "NULL" : Words.number(number)))
                .onlyWithRows(GROWING.matcher(value).matches()));
    }

    @Override
    public String definition() {
        return super.definition() + "|" + value;
    }

    @Override
    public boolean isShare() {
        return false;
    }

    @Override
    public boolean addsUp() {
        return super.addsUp() && TOTAL.matcher(value).matches();
    }
}
