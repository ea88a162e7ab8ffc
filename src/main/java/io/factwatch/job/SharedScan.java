package io.factwatch.job;

import static java.util.stream.Collectors.toSet;
import static org.apache.spark.sql.functions.expr;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.SegmentBlame;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Lazy;
import io.factwatch.common.Sql;
import io.factwatch.config.Policy;
import io.factwatch.config.TableConfig;
import io.factwatch.measure.DayColumn;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Measured;
import io.factwatch.measure.Measurer;
import io.factwatch.measure.Scope;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The measurements of all of a table's checks, brought up to date together when the first check asks. */
final class SharedScan {
    private static final int MOST_SLICE_DAYS = 400;

    private final PinnedTable table;
    private final Execution run;
    private final TableState state;
    private final List<ConfiguredCheck> checks;
    private final Map<String, Lazy<List<Measure>>> wanted = new HashMap<>();
    private final Lazy<Measured> measured = new Lazy<>(this::measure);
    private final Lazy<Set<LocalDate>> sliceDays = new Lazy<>(this::readSliceDays);
    private volatile @Nullable Measured taken;

    SharedScan(PinnedTable table, Execution run, TableState state, List<ConfiguredCheck> checks) {
        this.table = table;
        this.run = run;
        this.state = state;
        this.checks = checks;
        checks.forEach(
                check -> wanted.put(check.name(), new Lazy<>(() -> check.check().measures(table))));
    }

    Measured measured() {
        return measured.get();
    }

    /** A check's measures. Throws if they cannot be resolved or taken. */
    List<Measure> require(ConfiguredCheck check) {
        List<Measure> measures =
                Objects.requireNonNull(wanted.get(check.name())).get();
        if (!measures.isEmpty()) {
            Stream.concat(measures.stream(), Stream.of(Measure.ROWS))
                    .map(measured().failures()::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(cause -> {
                        throw new FactwatchException(cause);
                    });
        }
        return measures;
    }

    boolean hasAllDays() {
        if (!table.isMeasuredByDay()) {
            return false;
        }
        Measured done = measured();
        return taken != null
                && done.history().readFrom() == null
                && !done.failures().containsKey(Measure.ROWS);
    }

    /** The days on which a check's figures changed, as far as that is known. */
    Set<LocalDate> changedDays(ConfiguredCheck check) {
        Measured done = taken;
        if (done == null || !check.check().judgesDays()) {
            return Set.of();
        }
        Set<LocalDate> days = done.changedDays(resolved(check));
        if (check.check().readsRows()) {
            days.addAll(done.reread());
        }
        return days;
    }

    Set<LocalDate> sliceDays() {
        return sliceDays.get();
    }

    /** Why a day that changed is no incident, or null if it may be one. */
    @Nullable
    String excuse(ConfiguredCheck check, LocalDate day) {
        Integer retention = table.config().policy().retention();
        LocalDate start = measured().history().start();
        if (retention != null && day.isBefore(run.today(table.config()).minusDays(retention))) {
            return Agenda.beyondRetention(retention);
        }
        if ((start != null && day.isBefore(start)) || day.equals(measured().trimmed())) {
            return "it lies before the table's first whole day";
        }
        boolean unstable =
                Sql.isUnstable(table.config().day()) || resolved(check).stream().anyMatch(Measure::isUnstable);
        return unstable ? "its definition depends on the clock or on another table" : null;
    }

    /** Stores the measurements, with the exact counts that checks have added. */
    void save() {
        Measured done = taken;
        if (done != null) {
            state.put(TableState.Kind.HISTORY, "", done.history());
        }
    }

    private List<Measure> resolved(ConfiguredCheck check) {
        try {
            return Objects.requireNonNull(wanted.get(check.name())).get();
        } catch (FactwatchException reportedByTheCheck) {
            return List.of();
        }
    }

    private Measured measure() {
        List<List<Measure>> groups = new ArrayList<>(checks.stream()
                .map(this::resolved)
                .filter(group -> !group.isEmpty())
                .toList());
        TableConfig config = table.config();
        if (groups.isEmpty() || (config.day() != null && !table.isMeasuredByDay())) {
            return Measured.nothing();
        }
        for (Scope.Split split : SegmentBlame.splits(table, config)) {
            groups.add(checks.stream()
                    .filter(check -> check.check().addsUp())
                    .flatMap(check -> SegmentBlame.measures(resolved(check), split).stream())
                    .toList());
        }
        LocalDate today = run.today(config);
        LocalDate judged = checks.stream()
                .map(check -> run.target(config, check.config().lag()))
                .min(Comparator.naturalOrder())
                .orElse(today);
        Policy policy = config.policy();
        Measurer.Calendar calendar = new Measurer.Calendar(
                config.day() != null && judged.isAfter(today) ? judged : today,
                judged,
                policy.firstRunDays() == null ? null : judged.minusDays(policy.firstRunDays() - 1L),
                policy.retention() == null ? null : today.minusDays(policy.retention()));
        History stored = state.get(TableState.Kind.HISTORY, "", History.class).orElse(null);
        Measured done = new Measurer(table.table(), table.day().orElse(null), calendar, stored)
                .update(groups, bookmark -> table.changesSince(bookmark, List.of()));
        taken = done;
        return done;
    }

    private Set<LocalDate> readSliceDays() {
        String slice = run.slice();
        if (slice == null || !table.isMeasuredByDay()) {
            return Set.of();
        }
        return table
                .table()
                .rows()
                .where(expr(slice))
                .select(table.day().orElseThrow().number())
                .distinct()
                .limit(MOST_SLICE_DAYS)
                .collectAsList()
                .stream()
                .map(row -> row.getInt(0))
                .filter(day -> day != DayColumn.UNDATED)
                .map(LocalDate::ofEpochDay)
                .collect(toSet());
    }
}
