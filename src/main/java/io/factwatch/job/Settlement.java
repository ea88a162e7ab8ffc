package io.factwatch.job;

import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Sets one check's verdicts against its ledger: which failures open, go on, are accepted or close. */
final class Settlement {
    private static final int FAILED_DAYS_KEPT = 1_100;

    /** What a verdict means to this run. */
    enum Role {
        /** It counts now, and decides the exit code. */
        CURRENT,
        /** An earlier run's failure that still alerts. */
        CARRIED,
        /** It is only stored. */
        HISTORY
    }

    /** A verdict that is to be stored. */
    record Entry(
            Verdict verdict,
            Role role,
            @Nullable Instant openedAt,
            @Nullable Instant closesAt) {}

    private final Ledger before;
    private final LocalDate target;
    private final Instant now;
    private final Map<Verdict.Subject, Ledger.Open> earlier = new LinkedHashMap<>();
    private final Map<Verdict.Subject, Set<LocalDate>> failed;
    private final List<Ledger.Open> open = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();
    private boolean keptWider;

    Settlement(Ledger before, LocalDate target, Instant now) {
        this.before = before;
        this.target = target;
        this.now = now;
        this.failed = before.failedBySeries();
        before.openAt(target, now)
                .forEach(failure -> earlier.put(failure.verdict().subject(), failure));
    }

    List<Entry> entries() {
        return entries;
    }

    /** Settles the verdicts of a check that was judged, and returns its new ledger. */
    Ledger judged(
            List<Verdict> verdicts,
            Agenda agenda,
            List<Acceptance> acceptances,
            @Nullable String memory,
            @Nullable String offered,
            @Nullable Long version) {
        for (Verdict verdict : verdicts) {
            LocalDate day = verdict.day();
            Ledger.Open prior = earlier.get(verdict.subject());
            if (day != null && !agenda.days().judged().contains(day)) {
                entries.add(new Entry(
                        verdict.toBuilder()
                                .informational(true)
                                .detail("history", true)
                                .build(),
                        Role.HISTORY,
                        null,
                        null));
            } else if (prior != null && isNarrower(verdict, prior)) {
                keptWider = true;
                keep(prior, prior.verdict(), day == null || agenda.due().contains(day));
            } else if (day == null || agenda.due().contains(day) || prior != null) {
                settle(verdict, prior, day == null || agenda.due().contains(day), acceptances);
            }
        }
        boolean clean = open.isEmpty()
                && verdicts.stream()
                        .noneMatch(verdict -> verdict.details().containsKey(Verdict.SLICE)
                                || verdict.details().containsKey(Verdict.OFFERED));
        return new Ledger(
                before.definition(),
                agenda.judgedThrough(),
                agenda.pending(),
                open,
                failedDays(),
                memory,
                keptWider ? before.offered() : offered,
                clean ? version : before.passedAt());
    }

    /** Records that the check could not be judged. What was open stays open, and changed days wait. */
    Ledger erred(Verdict error, Set<LocalDate> changed) {
        entries.add(new Entry(error, Role.CURRENT, now, null));
        for (Ledger.Open failure : earlier.values()) {
            if (failure.waived() || failure.verdict().subject().equals(error.subject())) {
                open.add(failure);
            } else {
                keep(failure, failure.verdict(), false);
            }
        }
        Set<LocalDate> pending = new TreeSet<>(before.pending());
        pending.addAll(changed);
        return new Ledger(
                before.definition(),
                before.judgedThrough(),
                pending,
                open,
                before.failed(),
                before.memory(),
                before.offered(),
                before.passedAt());
    }

    private static boolean isNarrower(Verdict verdict, Ledger.Open prior) {
        String slice = verdict.details().get(Verdict.SLICE);
        return slice != null
                && !prior.waived()
                && !slice.equals(prior.verdict().details().get(Verdict.SLICE));
    }

    private void settle(Verdict verdict, Ledger.@Nullable Open prior, boolean due, List<Acceptance> acceptances) {
        Set<LocalDate> failedDays = failed.computeIfAbsent(
                new Verdict.Subject(verdict.column(), verdict.segment(), null), unused -> new TreeSet<>());
        LocalDate day = Objects.requireNonNullElse(verdict.day(), target);
        failedDays.remove(day);
        if (verdict.status() != Status.FAIL) {
            entries.add(new Entry(verdict, Role.CURRENT, null, null));
            return;
        }
        boolean continues = prior != null && !(due && prior.isOvertakenBy(target));
        Ledger.Open failure = prior != null && continues ? prior : new Ledger.Open(verdict, now, target, false, false);
        Optional<Acceptance> acceptance = acceptances.stream()
                .filter(each -> each.covers(verdict, failure.openedAt()))
                .reduce((older, newer) -> newer);
        if (acceptance.isEmpty()) {
            failedDays.add(day);
            keep(failure, verdict, due);
            return;
        }
        entries.add(new Entry(acceptance.get().applyTo(verdict), Role.CURRENT, null, null));
        if (verdict.day() == null) {
            open.add(new Ledger.Open(verdict, failure.openedAt(), target, false, true));
        }
    }

    private void keep(Ledger.Open failure, Verdict verdict, boolean due) {
        boolean overtaken = !due && failure.isOvertakenBy(target);
        boolean current =
                due || verdict.day() == null || (!overtaken && failure.runDay().equals(target));
        open.add(new Ledger.Open(verdict, failure.openedAt(), current ? target : failure.runDay(), overtaken, false));
        entries.add(new Entry(
                verdict,
                current ? Role.CURRENT : Role.CARRIED,
                failure.openedAt(),
                overtaken ? failure.closesAt() : null));
    }

    private List<Ledger.FailedDays> failedDays() {
        failed.values().forEach(days -> days.removeIf(day -> day.isBefore(target.minusDays(FAILED_DAYS_KEPT))));
        return failed.entrySet().stream()
                .filter(series -> !series.getValue().isEmpty())
                .map(series -> new Ledger.FailedDays(
                        series.getKey().column(), series.getKey().segment(), series.getValue()))
                .toList();
    }
}
