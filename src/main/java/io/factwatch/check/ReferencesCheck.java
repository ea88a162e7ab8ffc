package io.factwatch.check;

import io.factwatch.baseline.Direction;
import io.factwatch.common.Json;
import io.factwatch.common.Location;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.Key;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.util.List;

/** The share of a day's rows whose foreign key has no row in a dimension. A null foreign key is no orphan. */
final class ReferencesCheck extends DailyCheck {
    private final List<String> foreignKey;
    private final Location dimension;
    private final List<String> dimensionKey;

    ReferencesCheck(TableConfig table, CheckConfig config) {
        super(table, config, RuleSettings.share(config.settings(), SHARE_WIDTH, Direction.UP));
        Settings settings = config.settings();
        settings.require("column", "the foreign key");
        settings.require("dimension", "the table that the foreign key points to");
        foreignKey = settings.columns("column");
        dimension = settings.location("dimension").orElse(table.table());
        dimensionKey = settings.has("key") ? settings.columns("key") : foreignKey;
        if (dimensionKey.size() != foreignKey.size() && settings.has("column")) {
            settings.problem("key", "this needs as many columns as `column` has.");
        }
    }

    @Override
    public String definition() {
        return Json.write(List.of(super.definition(), dimension.identity(), dimensionKey));
    }

    @Override
    List<Measure> figures(Target target, Scope scope) {
        Snapshot other = target.open(dimension);
        Measure.Lookup lookup = new Measure.Lookup(
                foreignKey.stream().map(target::field).toList(),
                other,
                Key.resolve(other.schema(), dimensionKey).fields());
        return List.of(Measure.orphans(scope, dimension, lookup));
    }

    @Override
    List<Line> lines(Evidence evidence, List<Measure> figures, String segment) {
        String name = String.join(
                ", ", Key.resolve(evidence.table().schema(), foreignKey).names());
        return List.of(
                Line.share(evidence.history(), name, segment, figures.get(0), name + " missing from " + dimension));
    }
}
