package io.factwatch.check.type;

import io.factwatch.baseline.MetricKind;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Symptom;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.check.series.DailyCheck;
import io.factwatch.check.series.MetricSeries;
import io.factwatch.check.series.RuleSettings;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.util.List;
import java.util.Optional;

/** The sum of a column per day. */
final class SumCheck extends DailyCheck {
    private final String column;

    SumCheck(TableConfig table, CheckConfig config) {
        super(table, config, RuleSettings.amount(config.settings()));
        config.settings().require("column", "the column to add up");
        column = config.settings().text("column").orElse("");
    }

    @Override
    protected List<Measure> figures(Target target, Scope scope) {
        Field field = target.field(column);
        if (!field.kind().isNumeric()) {
            throw new FactwatchException(
                    field.name() + " is " + field.type().simpleString() + ", which cannot be added up");
        }
        return List.of(Measure.sum(scope, field));
    }

    @Override
    protected List<MetricSeries> series(CheckContext context, List<Measure> figures, String segment) {
        String name = context.field(column).name();
        return List.of(MetricSeries.amount(
                context.history(),
                name,
                segment,
                MetricKind.SUM,
                figures.get(0),
                sum -> "a total " + name + " of " + Words.number(sum)));
    }

    @Override
    public boolean isShare() {
        return false;
    }

    @Override
    public Symptom symptom(Verdict failure) {
        return Symptom.bySide(failure, Symptom.LOWER_TOTAL, Symptom.HIGHER_TOTAL);
    }

    @Override
    public Optional<String> summedColumn() {
        return Optional.of(column);
    }
}
