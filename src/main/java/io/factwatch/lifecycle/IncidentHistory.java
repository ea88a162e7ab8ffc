package io.factwatch.lifecycle;

import static java.util.stream.Collectors.groupingBy;

import io.factwatch.job.Incident;
import io.factwatch.store.Store;
import io.factwatch.store.StoredFailure;
import io.factwatch.store.TableState;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * An incident with the failures that it was made of. A diagnosis reaches the metrics table after the incident is stored,
 * so it is read from there.
 *
 * @param failures the oldest first
 */
public record IncidentHistory(Incident incident, List<StoredFailure> failures) {

    /** The incidents of these tables, newest first. */
    public static List<IncidentHistory> read(Store store, Collection<TableState> states) {
        List<Incident> incidents = states.stream()
                .flatMap(state -> Incidents.of(state).stream())
                .sorted(Comparator.comparing(Incident::openedAt)
                        .reversed()
                        .thenComparing(Incident::table)
                        .thenComparing(Incident::id))
                .toList();
        if (incidents.isEmpty()) {
            return List.of();
        }
        Map<List<String>, List<StoredFailure>> byCheck =
                store
                        .pastFailures(incidents.stream()
                                .map(Incident::table)
                                .distinct()
                                .toList())
                        .stream()
                        .sorted(Comparator.comparing(IncidentHistory::detected)
                                .thenComparing(
                                        failure -> failure.day() + " " + failure.column() + " " + failure.segment()))
                        .collect(groupingBy(failure -> List.of(failure.table(), failure.check())));
        return incidents.stream()
                .map(incident -> of(
                        incident,
                        byCheck.getOrDefault(
                                List.of(incident.table(), Objects.requireNonNullElse(incident.check(), "")),
                                List.of())))
                .toList();
    }

    /** Takes from the failures of the incident's check those that opened while it was open. */
    public static IncidentHistory of(Incident incident, List<StoredFailure> ofCheck) {
        Instant closed = incident.closedAt();
        // The metrics table keeps microseconds.
        Instant opened = incident.openedAt().truncatedTo(ChronoUnit.MICROS);
        List<StoredFailure> own = ofCheck.stream()
                .filter(failure -> !incident.wasReported()
                        && !detected(failure).isBefore(opened)
                        && (closed == null || detected(failure).isBefore(closed)))
                .toList();
        if (own.isEmpty()) {
            return new IncidentHistory(incident, own);
        }
        boolean traced = own.stream()
                .allMatch(failure -> failure.day() == null && !failure.days().isEmpty());
        List<LocalDate> days = traced
                ? own.stream()
                        .flatMap(failure -> failure.days().stream())
                        .distinct()
                        .sorted()
                        .toList()
                : incident.days();
        return new IncidentHistory(
                new Incident(
                        incident.id(),
                        incident.table(),
                        incident.check(),
                        incident.openedAt(),
                        closed,
                        days,
                        own.get(0).message(),
                        incident.mark(),
                        incident.note()),
                own);
    }

    private static Instant detected(StoredFailure failure) {
        return Objects.requireNonNull(failure.openedAt());
    }
}
