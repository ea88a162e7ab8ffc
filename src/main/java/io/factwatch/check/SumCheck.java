package io.factwatch.check;

import io.factwatch.baseline.Figure;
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
    List<Measure> figures(Target target, Scope scope) {
        Field field = target.field(column);
        if (!field.kind().isNumeric()) {
            throw new FactwatchException(
                    field.name() + " is " + field.type().simpleString() + ", which cannot be added up");
        }
        return List.of(Measure.sum(scope, field));
    }

    @Override
    List<Line> lines(Evidence evidence, List<Measure> figures, String segment) {
        String name = evidence.field(column).name();
        return List.of(Line.amount(
                evidence.history(),
                name,
                segment,
                Figure.SUM,
                figures.get(0),
                sum -> "a total " + name + " of " + Words.number(sum)));
    }

    @Override
    public boolean isShare() {
        return false;
    }

    @Override
    public Optional<String> summedColumn() {
        return Optional.of(column);
    }
}
