package io.factwatch.job;

import io.factwatch.check.Verdict;
import io.factwatch.store.TableState;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one check carries from run to run.
 *
 * @param judgedThrough every day up to this one has been judged, but for the pending ones; null before the first verdict
 * @param pending days that changed in a run that could not judge them
 * @param failed the days that alerted, which stay out of baselines
 * @param memory JSON that the check keeps for itself
 * @param offered JSON of what accepting the open failure would settle; null if there is nothing, or too much
 * @param passedAt the last version of the table on which nothing failed
 */
record Ledger(
        String definition,
        @Nullable LocalDate judgedThrough,
        Set<LocalDate> pending,
        List<Open> open,
        List<FailedDays> failed,
        @Nullable String memory,
        @Nullable String offered,
        @Nullable Long passedAt) {
    /** A failure of one day alerts for at least this long, so that every alert schedule sees it. */
    static final Duration LEAST_OPEN = Duration.ofHours(24);

    /**
     * A failure that is not over.
     *
     * @param runDay the day that the run which found it was for
     * @param overtaken whether a later day's run has come since
     * @param waived whether it is accepted as it stands
     */
    record Open(Verdict verdict, Instant openedAt, LocalDate runDay, boolean overtaken, boolean waived) {
        boolean isOvertakenBy(LocalDate target) {
            return verdict.day() != null && (overtaken || target.isAfter(runDay));
        }

        Instant closesAt() {
            return openedAt.plus(LEAST_OPEN);
        }
    }

    /** The failed days of one column and segment. */
    record FailedDays(@Nullable String column, @Nullable String segment, Set<LocalDate> days) {}

    static Ledger of(TableState state, String check, String definition) {
        return state.get(TableState.Kind.LEDGER, check, Ledger.class)
                .filter(ledger -> ledger.definition.equals(definition))
                .orElse(new Ledger(definition, null, Set.of(), List.of(), List.of(), null, null, null));
    }

    /** The failures that a run for {@code target} still has to speak about. */
    List<Open> openAt(LocalDate target, Instant now) {
        return open.stream()
                .filter(failure -> !failure.isOvertakenBy(target) || now.isBefore(failure.closesAt()))
                .toList();
    }

    Map<Verdict.Subject, Set<LocalDate>> failedBySeries() {
        Map<Verdict.Subject, Set<LocalDate>> days = new LinkedHashMap<>();
        failed.forEach(series ->
                days.put(new Verdict.Subject(series.column, series.segment, null), new TreeSet<>(series.days)));
        return days;
    }

    /** The ledger once these failures are accepted. A waived grain stays listed, so that its duplicates are not forgotten. */
    Ledger waiving(List<Open> accepted) {
        List<Open> left = open.stream()
                .filter(failure -> !accepted.contains(failure) || failure.verdict.day() == null)
                .map(failure -> accepted.contains(failure)
                        ? new Open(failure.verdict, failure.openedAt, failure.runDay, false, true)
                        : failure)
                .toList();
        return new Ledger(definition, judgedThrough, pending, left, failed, memory, offered, passedAt);
    }
}
