package io.factwatch.check;

import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.util.List;

/** Rows whose day is null or unreadable, which no per-day figure sees. It says nothing while there are none. */
final class UndatedRowsCheck implements Check {
    private final TableConfig table;
    private final Measure rows;
    private final double max;

    UndatedRowsCheck(TableConfig table, CheckConfig config) {
        this.table = table;
        this.rows = Measure.rows(Scope.of(config.where()));
        this.max =
                config.settings().parsed("max", Values.integer(0, 999_999_999)).orElse(0);
        if (table.day() == null) {
            config.settings().problem("undated-rows needs the table's `day`.");
        }
    }

    @Override
    public List<Measure> measures(Target target) {
        target.day();
        return List.of(rows);
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        DaySeries byDay = evidence.history().series(rows, Scope.UNSPLIT);
        long undated = (long) byDay.undated();
        if (undated == 0) {
            return List.of();
        }
        String message = table.key() + " has " + Words.count(undated, "row")
                + Sentences.filter(rows.scope().where()) + " whose day (" + table.day() + ") is null or unreadable, of "
                + Words.number(byDay.total()) + " in all, so no day counts them";
        return List.of(Verdict.of(undated > max ? Status.FAIL : Status.PASS, message)
                .observed((double) undated)
                .band(0.0, null, max)
                .rows((long) byDay.total())
                .build());
    }
}
