package io.factwatch.job;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Status;
import io.factwatch.check.WatchedTable;
import io.factwatch.check.Watchlist;
import io.factwatch.common.Json;
import io.factwatch.common.UsageException;
import io.factwatch.store.Result;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The incidents of a config's tables. Runs open and close them; people mark them. */
public final class IncidentLog {
    private static final String REPORTED = "b-";
    private static final int MOST_DAYS = 400;

    /** Kept apart from its incident, so that a run which extends the incident cannot lose it. */
    record Marking(Incident.Mark mark, @Nullable String note) {}

    private final Store store;
    private final Watchlist watchlist;
    private final Clock clock;

    IncidentLog(Store store, Watchlist watchlist, Clock clock) {
        this.store = store;
        this.watchlist = watchlist;
        this.clock = clock;
    }

    /** All incidents, newest first. */
    public List<Incident> list() {
        return store.load(watchlist.keys()).values().stream()
                .flatMap(state -> of(state).stream())
                .sorted(Comparator.comparing(Incident::openedAt)
                        .reversed()
                        .thenComparing(Incident::table)
                        .thenComparing(Incident::id))
                .toList();
    }

    /** Says what an incident turned out to be. A later mark replaces an earlier one. */
    public Incident mark(String id, Incident.Mark mark, @Nullable String note) {
        for (TableState state : store.load(watchlist.keys()).values()) {
            Optional<Incident> incident = state.get(TableState.Kind.INCIDENT, id, Incident.class);
            if (incident.isPresent()) {
                state.put(TableState.Kind.MARK, id, new Marking(mark, note));
                commit(state);
                return incident.get().marked(mark, note);
            }
        }
        throw new UsageException("There is no incident " + id + "; `incident list` shows their ids.");
    }

    /** Records a fault on these days that the business found and no check raised. */
    public Incident record(String table, @Nullable String check, List<LocalDate> days, String note) {
        WatchedTable watched = watchlist.table(table);
        String name = check == null ? null : watched.check(check).name();
        store.create();
        TableState state = Objects.requireNonNull(store.load(List.of(table)).get(table));
        List<LocalDate> sorted = days.stream().distinct().sorted().toList();
        Instant now = clock.instant();
        Incident incident = new Incident(
                REPORTED + Json.digest(table, name, sorted).substring(0, 6),
                table,
                name,
                now,
                now,
                sorted,
                note,
                Incident.Mark.BUSINESS_FIRST,
                null);
        state.put(TableState.Kind.INCIDENT, incident.id(), incident);
        commit(state);
        return incident;
    }

    private void commit(TableState state) {
        store.commit(
                List.of(),
                Map.of(
                        state,
                        Binding.of(state, watchlist.table(state.table()).config())
                                .nextSequence(state)));
    }

    static boolean isReported(Incident incident) {
        return incident.id().startsWith(REPORTED);
    }

    static List<Incident> of(TableState state) {
        return state.all(TableState.Kind.INCIDENT, Incident.class).stream()
                .map(incident -> state.get(TableState.Kind.MARK, incident.id(), Marking.class)
                        .map(marking -> incident.marked(marking.mark, marking.note))
                        .orElse(incident))
                .toList();
    }

    /** Opens, extends and closes incidents by the results of the checks that were judged. */
    static void update(
            TableState state, WatchedTable table, List<ConfiguredCheck> judged, List<Result> results, Execution run) {
        List<Incident> known = state.all(TableState.Kind.INCIDENT, Incident.class);
        List<Incident> open =
                known.stream().filter(incident -> incident.closedAt() == null).toList();
        for (Incident incident : open) {
            List<Result> own = results.stream()
                    .filter(result -> result.checkName().equals(incident.check()))
                    .toList();
            boolean spoke = run.kind() == JobKind.RUN || !own.isEmpty();
            if (spoke && own.stream().noneMatch(result -> result.alerts() || result.status() == Status.ERROR)) {
                state.put(TableState.Kind.INCIDENT, incident.id(), incident.until(run.now(), incident.days()));
            }
        }
        for (ConfiguredCheck check : judged) {
            List<Result> failures = results.stream()
                    .filter(result -> result.alerts() && result.checkName().equals(check.name()))
                    .toList();
            if (failures.isEmpty()) {
                continue;
            }
            // Two runs at once, or a retry after a crash, arrive at the same id.
            String id = Json.digest(
                            table.key(),
                            check.name(),
                            known.stream()
                                    .filter(incident -> check.name().equals(incident.check()))
                                    .count())
                    .substring(0, 8);
            Incident incident = open.stream()
                    .filter(each -> check.name().equals(each.check()))
                    .findFirst()
                    .orElse(new Incident(
                            id,
                            table.key(),
                            check.name(),
                            run.now(),
                            null,
                            List.of(),
                            failures.get(0).message(),
                            null,
                            null));
            Stream<LocalDate> days = failures.stream()
                    .map(result -> Objects.requireNonNullElse(
                            result.day(),
                            run.target(table.config(), check.config().lag())));
            state.put(
                    TableState.Kind.INCIDENT,
                    incident.id(),
                    incident.until(
                            null,
                            Stream.concat(incident.days().stream(), days)
                                    .distinct()
                                    .sorted()
                                    .limit(MOST_DAYS)
                                    .toList()));
        }
    }
}
