package io.factwatch.check;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.grain.Key;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.util.List;
import java.util.Optional;

/** No part of the key is null. */
final class GrainNullsCheck implements Check {
    private final TableConfig table;
    private final Scope scope;
    private final List<String> key;

    GrainNullsCheck(TableConfig table, CheckConfig config) {
        this.table = table;
        this.scope = Scope.of(config.where());
        this.key = GrainCheck.keyOf(table, config);
    }

    private Measure measure(Key resolved) {
        return Measure.count(scope, "any null " + resolved.definition(), resolved.anyPartNull());
    }

    @Override
    public List<Measure> measures(Target target) {
        Key resolved = Key.resolve(target.table().schema(), key);
        return target.isMeasuredByDay() ? List.of(measure(resolved)) : List.of();
    }

    @Override
    public void verify(Target target) {
        target.table().rows().where(scope.filter()).schema();
    }

    @Override
    public boolean provesKeys() {
        return true;
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        Key resolved = Key.resolve(evidence.table().schema(), key);
        boolean measured = evidence.hasAllDays();
        long rows = measured
                ? (long) evidence.history()
                        .series(measure(resolved), Scope.UNSPLIT)
                        .total()
                : evidence.count(scope.filter().and(resolved.anyPartNull()));
        long all = evidence.rowCount();
        String message = table.key() + " has " + (rows == 0 ? "no rows" : Words.count(rows, "row"))
                + Sentences.filter(scope.where())
                + " with a null in the key " + resolved.label()
                + (rows == 0 ? "" : ", of " + Words.number((double) all) + " in all, where there should be none");
        return List.of(Verdict.of(rows == 0 ? Status.PASS : Status.FAIL, message)
                .adding(rows == 0 ? null : Sentences.grain(table))
                .offenders(rows)
                .rows(all)
                .detail("read", measured ? null : "the key's columns in every file that may hold a null")
                .build());
    }

    @Override
    public Optional<String> plainSql() {
        String anyNull = key.stream().map(name -> Sql.column(name) + " IS NULL").collect(joining(" OR "));
        return Optional.of("SELECT " + key.stream().map(Sql::column).collect(joining(", ")) + "\nFROM "
                + table.table().sql() + "\nWHERE (" + anyNull + ")"
                + (scope.where() == null ? "" : " AND " + Sql.bracketed(scope.where())));
    }
}
