package io.factwatch.job;

import io.factwatch.check.Days;
import io.factwatch.common.Words;
import io.factwatch.config.TableConfig;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which days one check judges in a run, and what is left for later ones.
 *
 * @param due the days whose every verdict counts; the other judged days are only looked at for their open failures
 */
record Agenda(Days days, Set<LocalDate> due, LocalDate judgedThrough, Set<LocalDate> pending) {
    private static final int MOST_MISSED_DAYS = 400;

    static Agenda of(LocalDate day) {
        return new Agenda(Days.only(day), Set.of(day), day, Set.of());
    }

    /**
     * Plans a run.
     *
     * @param changed the days on which the check's figures changed
     * @param sliced the days of the slice that the user named
     * @param excuse why a day that changed is not judged, or null
     */
    static Agenda plan(
            Execution run,
            TableConfig table,
            Duration lag,
            Ledger ledger,
            Set<LocalDate> changed,
            Set<LocalDate> sliced,
            Function<LocalDate, @Nullable String> excuse) {
        LocalDate target = run.target(table, lag);
        LocalDate complete = Collections.max(List.of(target, run.lastCompleteDay(table, lag)));
        LocalDate through = ledger.judgedThrough();
        boolean catchesUp = run.day() == null && run.slice() == null;

        NavigableSet<LocalDate> waiting = new TreeSet<>(ledger.pending());
        waiting.addAll(through == null ? Set.of() : changed);
        NavigableSet<LocalDate> due = new TreeSet<>(Set.of(target));
        if (catchesUp && through != null && through.isBefore(target)) {
            Collections.max(List.of(through.plusDays(1), target.minusDays(MOST_MISSED_DAYS)))
                    .datesUntil(target)
                    .forEach(due::add);
        }
        Map<LocalDate, String> restated = new TreeMap<>();
        for (LocalDate day : waiting.headSet(target, true)) {
            String reason = due.contains(day) ? null : excuse.apply(day);
            if (reason != null) {
                restated.put(day, reason);
            } else if (run.slice() == null || sliced.contains(day)) {
                due.add(day);
            }
        }
        NavigableSet<LocalDate> judged = new TreeSet<>(due);
        ledger.openAt(target, run.now()).stream()
                .map(open -> open.verdict().day())
                .filter(Objects::nonNull)
                .filter(day -> !restated.containsKey(day))
                .forEach(judged::add);
        Integer retention = table.policy().retention();
        if (retention != null) {
            judged.headSet(run.today(table).minusDays(retention), false)
                    .forEach(day -> restated.put(day, beyondRetention(retention)));
            judged.removeAll(restated.keySet());
        }

        LocalDate nowThrough = through == null
                ? complete
                : target.isAfter(through) && (catchesUp || target.equals(through.plusDays(1))) ? target : through;
        Set<LocalDate> pending = new TreeSet<>(waiting.headSet(nowThrough, true));
        pending.removeAll(due);
        pending.removeAll(restated.keySet());
        return new Agenda(new Days(target, judged, waiting, restated, complete), due, nowThrough, pending);
    }

    static String beyondRetention(int days) {
        return "it is older than the table's retention of " + Words.count(days, "day");
    }
}
