package io.factwatch.run;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;
import static org.apache.spark.sql.functions.expr;

import io.factwatch.check.series.SegmentBlame;
import io.factwatch.common.Attempt;
import io.factwatch.config.Policy;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Changes;
import io.factwatch.lifecycle.Execution;
import io.factwatch.measure.Days;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Measured;
import io.factwatch.measure.Measurer;
import io.factwatch.measure.Scope;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Brings the measurements of all of a table's checks up to date together. */
final class SharedScan {
    private static final int MOST_SLICE_DAYS = 400;

    private SharedScan() {}

    /** Whatever cannot be measured is among the result's failures. */
    static Measured measure(PinnedTable table, Execution run, TableState state, List<PlannedCheck> checks) {
        List<Measure> any =
                checks.stream().flatMap(check -> check.measures().stream()).toList();
        if (any.isEmpty()) {
            return Measured.nothing();
        }
        Attempt<Measured> measured =
                Attempt.of(() -> requireReadable(table, run, checks, update(table, run, state, checks)));
        return measured.value()
                .orElseGet(() -> Measured.failed(measured.failure().orElseThrow()));
    }

    private static Measured update(PinnedTable table, Execution run, TableState state, List<PlannedCheck> checks) {
        TableConfig config = table.config();
        List<List<Measure>> groups = new ArrayList<>(checks.stream()
                .map(PlannedCheck::measures)
                .filter(group -> !group.isEmpty())
                .toList());
        for (Scope.Split split : SegmentBlame.splits(table.table().schema(), config)) {
            groups.add(checks.stream()
                    .filter(check -> check.check().check().addsUp())
                    .flatMap(check -> SegmentBlame.measures(check.measures(), split).stream())
                    .toList());
        }
        LocalDate today = run.today(config);
        LocalDate judged = targets(run, config, checks).first();
        Policy policy = config.policy();
        History stored = state.get(TableState.Kind.HISTORY, "", History.class).orElse(null);
        // Where a batch cannot be told from the other rows, only a whole read is sure to see all of it.
        Integer firstRunDays = policy.firstRunDays() != null
                        && table.table().isPending()
                        && table.changesSince(stored == null ? null : stored.bookmark(), List.of())
                                instanceof Changes.Unknown
                ? null
                : policy.firstRunDays();
        Measurer.Calendar calendar = new Measurer.Calendar(
                config.day() != null && judged.isAfter(today) ? judged : today,
                judged,
                firstRunDays == null ? null : judged.minusDays(firstRunDays - 1L),
                policy.retention() == null ? null : today.minusDays(policy.retention()));
        boolean someAreMissing =
                checks.stream().anyMatch(check -> check.needs().value().isEmpty());
        return new Measurer(table.table(), table.day().orElse(null), calendar, stored)
                .update(groups, someAreMissing, bookmark -> table.changesSince(bookmark, List.of()));
    }

    private static NavigableSet<LocalDate> targets(Execution run, TableConfig config, List<PlannedCheck> checks) {
        return checks.stream()
                .map(check -> run.target(config, check.check().config().lag()))
                .collect(toCollection(TreeSet::new));
    }

    /** Files that were deleted behind Delta's back leave no trace in its log, so a day that is judged unread is looked for. */
    private static Measured requireReadable(
            PinnedTable table, Execution run, List<PlannedCheck> checks, Measured measured) {
        NavigableSet<LocalDate> unread = targets(run, table.config(), checks);
        unread.removeIf(day ->
                (measured.reread().contains(day) && !measured.adjustedRows().containsKey(day))
                        || measured.history().rows().on(day) == 0);
        if (measured.measures().contains(Measure.ROWS) && !unread.isEmpty()) {
            table.day().ifPresent(day -> table.table().requireReadable(day.select(Days.numbers(unread))));
        }
        return measured;
    }

    /** The days of the slice that the user named. */
    static Set<LocalDate> daysOf(PinnedTable table, String slice) {
        return !table.isMeasuredByDay()
                ? Set.of()
                : table
                        .table()
                        .rows()
                        .where(expr(slice))
                        .select(table.day().orElseThrow().number())
                        .distinct()
                        .limit(MOST_SLICE_DAYS)
                        .collectAsList()
                        .stream()
                        .map(row -> LocalDate.ofEpochDay(row.getInt(0)))
                        .collect(toSet());
    }
}
