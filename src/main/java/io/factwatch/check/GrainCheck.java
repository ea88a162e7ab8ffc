package io.factwatch.check;

import io.factwatch.common.Field;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.grain.Key;
import io.factwatch.grain.Proof;
import io.factwatch.grain.Suspects;
import io.factwatch.measure.Scope;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.jspecify.annotations.Nullable;

/** No two rows share the key. */
final class GrainCheck implements Check {
    private final TableConfig table;
    private final @Nullable String where;
    private final List<String> key;

    GrainCheck(TableConfig table, CheckConfig config) {
        this.table = table;
        this.where = config.where();
        this.key = keyOf(table, config);
    }

    /** A check's own {@code key}, or else the table's grain. */
    static List<String> keyOf(TableConfig table, CheckConfig config) {
        Settings settings = config.settings();
        if (!settings.has("key") && !table.settings().has("grain")) {
            settings.problem(config.type() + " needs the table's `grain`, or its own `key`.");
        }
        return settings.has("key") ? settings.columns("key") : table.grain();
    }

    @Override
    public void verify(Target target) {
        Key resolved = Key.resolve(target.table().schema(), key);
        target.table()
                .rows()
                .where(Scope.of(where).filter())
                .groupBy(resolved.fields().stream().map(Field::column).toArray(Column[]::new))
                .count()
                .schema();
    }

    @Override
    public boolean provesKeys() {
        return true;
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        Key resolved = Key.resolve(evidence.table().schema(), key);
        Proof proof = evidence.prove(resolved, where);
        if (proof.duplicates().keys() > 0) {
            evidence.suspect(new Suspects(resolved, Scope.of(where).filter(), null, proof.duplicates()));
        }
        return List.of(new Uniqueness(table, evidence)
                .judge(resolved, where, Sentences.filter(where), proof)
                .build());
    }

    @Override
    public Optional<String> plainSql() {
        return Optional.of(Uniqueness.plainSql(table, key, where));
    }
}
