package io.factwatch.job;

import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.store.TableState;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Somebody's word that a failure is intended.
 *
 * @param day a day accepted whatever it shows, or null
 * @param levelFrom the first day of an accepted new level, or null
 * @param failures the failures that were open and are accepted as they stood
 * @param offered JSON of the state that the check offered to settle
 */
record Acceptance(
        String id,
        String check,
        String definition,
        Instant at,
        String reason,
        @Nullable LocalDate until,
        @Nullable String column,
        @Nullable String segment,
        @Nullable LocalDate day,
        @Nullable LocalDate levelFrom,
        List<Ledger.Open> failures,
        @Nullable String offered) {
    /** A few late rows do not reopen an accepted day. */
    private static final double SLACK_OF_A_DAY = 1.1;

    /** The acceptances of a check that hold today, oldest first. */
    static List<Acceptance> inForce(TableState state, String check, String definition, LocalDate today) {
        return state.all(TableState.Kind.ACCEPTANCE, Acceptance.class).stream()
                .filter(each -> each.check.equals(check)
                        && each.definition.equals(definition)
                        && (each.until == null || !today.isAfter(each.until)))
                .toList();
    }

    String note() {
        return "accepted" + (levelFrom == null ? "" : " as a new level from " + levelFrom)
                + (until == null ? "" : " until " + until) + ": " + reason;
    }

    boolean concerns(@Nullable String otherColumn, @Nullable String otherSegment) {
        return (column == null || column.equalsIgnoreCase(otherColumn))
                && (segment == null || segment.equals(otherSegment));
    }

    /** The days of one series that may enter its baseline although they failed. */
    Stream<LocalDate> daysOf(@Nullable String otherColumn, @Nullable String otherSegment) {
        Stream<LocalDate> failed = failures.stream()
                .filter(open -> Objects.equals(open.verdict().column(), otherColumn)
                        && Objects.equals(open.verdict().segment(), otherSegment))
                .map(open -> Objects.requireNonNullElse(open.verdict().day(), open.runDay()));
        return Stream.concat(failed, Stream.ofNullable(concerns(otherColumn, otherSegment) ? day : null));
    }

    /** Whether a failure is the accepted one, and no worse. A failure of the whole table that ended and came back is not. */
    boolean covers(Verdict failure, Instant openedAt) {
        if (failure.details().containsKey(Verdict.OFFERED)) {
            return false;
        }
        Optional<Ledger.Open> seen = failures.stream()
                .filter(open -> open.verdict().subject().equals(failure.subject()))
                .findFirst();
        if (seen.isEmpty()) {
            return day != null && day.equals(failure.day()) && concerns(failure.column(), failure.segment());
        }
        Verdict accepted = seen.get().verdict();
        if (failure.day() == null && !seen.get().openedAt().equals(openedAt)) {
            return false;
        }
        String state = failure.details().get(Verdict.STATE);
        if (state != null) {
            return state.equals(accepted.details().get(Verdict.STATE));
        }
        double anchor = Objects.requireNonNullElse(accepted.expected(), 0.0);
        double then = Objects.requireNonNullElse(accepted.observed(), anchor) - anchor;
        double now = Objects.requireNonNullElse(failure.observed(), anchor) - anchor;
        return then * now >= 0 && Math.abs(now) <= Math.abs(then) * (failure.day() == null ? 1 : SLACK_OF_A_DAY);
    }

    Verdict applyTo(Verdict failure) {
        return failure.toBuilder()
                .status(Status.PASS)
                .adding(note())
                .detail("accepted", reason)
                .build();
    }

    Acceptance narrowedTo(Verdict series) {
        return new Acceptance(
                id,
                check,
                definition,
                at,
                reason,
                until,
                series.column(),
                series.segment(),
                day,
                levelFrom,
                failures,
                offered);
    }
}
