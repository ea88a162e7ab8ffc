package io.factwatch.check;

import io.factwatch.baseline.Direction;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The share of a day's rows in which a column, or a field of a struct, is null. */
final class NullShareCheck extends DailyCheck {
    private static final int MOST_COLUMNS = 5_000;

    private final List<String> named;
    private final List<String> excluded;

    NullShareCheck(TableConfig table, CheckConfig config) {
        super(table, config, RuleSettings.share(config.settings(), SHARE_WIDTH, Direction.BOTH));
        Settings settings = config.settings();
        named = Stream.concat(settings.columns("column").stream(), settings.columns("columns").stream())
                .toList();
        excluded = settings.columns("except");
    }

    private List<Field> fields(Target target) {
        List<Field> left = excluded.stream()
                .flatMap(name -> Field.find(target.table().schema(), name).stream())
                .toList();
        List<Field> fields = (named.isEmpty()
                        ? Field.all(target.table().schema()).stream()
                        : named.stream().map(target::field))
                .filter(field ->
                        left.stream().noneMatch(other -> Collections.indexOfSubList(field.path(), other.path()) == 0))
                .distinct()
                .toList();
        if (fields.size() > MOST_COLUMNS) {
            throw new FactwatchException(
                    "the table has more than " + Words.count(MOST_COLUMNS, "column") + "; name some with `columns`");
        }
        return fields;
    }

    @Override
    public void verify(Target target) {
        excluded.forEach(target::field);
    }

    @Override
    List<Measure> figures(Target target, Scope scope) {
        return fields(target).stream()
                .map(field -> Measure.count(
                        scope, "null " + field.definition(), field.column().isNull()))
                .toList();
    }

    @Override
    List<Line> lines(Evidence evidence, List<Measure> figures, String segment) {
        List<Field> fields = fields(evidence);
        return IntStream.range(0, fields.size())
                .mapToObj(index -> {
                    String name = fields.get(index).name();
                    return sinceFilled(
                            Line.share(evidence.history(), name, segment, figures.get(index), name + " null"));
                })
                .toList();
    }

    /** A column that was added later is null on every day before; those days say nothing about it. */
    private static Line sinceFilled(Line line) {
        List<LocalDate> days = line.rows().days();
        int first = 0;
        while (first < days.size() && line.value().applyAsDouble(days.get(first)) == 1) {
            first++;
        }
        return first == 0 || first == days.size() ? line : line.from(days.get(first));
    }
}
