package io.factwatch.measure;

import io.factwatch.common.Conditions;
import io.factwatch.delta.Snapshot;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds counts that file statistics show to be 0, such as the nulls of most columns, so these are never read. */
final class ZeroCounts {
    private static final int MOST_QUESTIONS = 24;

    private final Snapshot table;
    private final History before;
    private int questions;

    ZeroCounts(Snapshot table, History before) {
        this.table = table;
        this.before = before;
    }

    Set<Measure> among(Collection<Measure> measures) {
        Set<Measure> zero = new HashSet<>();
        // Each question is a job, and is wasted on a count that was not 0 the last time.
        ruleOut(
                measures.stream()
                        .filter(measure -> measure.kind() == Measure.Kind.COUNT
                                && !measure.hasUserSql()
                                && measure.lookup() == null
                                && !measure.equals(Measure.rows(measure.scope()))
                                && before.overSegments(measure).total() == 0)
                        .toList(),
                zero,
                false);
        return zero;
    }

    /** Returns whether all are 0. {@code someAreNot} spares a question whose answer is known. */
    private boolean ruleOut(List<Measure> counts, Set<Measure> zero, boolean someAreNot) {
        if (counts.isEmpty() || questions >= MOST_QUESTIONS) {
            return false;
        }
        if (!someAreNot) {
            questions++;
            if (table.rulesOut(
                    Conditions.anyOf(counts.stream().map(Measure::input).toList()))) {
                zero.addAll(counts);
                return true;
            }
        }
        if (counts.size() > 1) {
            boolean first = ruleOut(counts.subList(0, counts.size() / 2), zero, false);
            ruleOut(counts.subList(counts.size() / 2, counts.size()), zero, first);
        }
        return false;
    }
}
