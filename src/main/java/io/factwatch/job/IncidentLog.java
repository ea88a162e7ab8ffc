package io.factwatch.job;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Json;
import io.factwatch.common.UsageException;
import io.factwatch.lifecycle.IncidentHistory;
import io.factwatch.lifecycle.Incidents;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.store.Sequence;
import io.factwatch.store.StateUpdate;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The incidents of a config's tables. Runs open and close them; people mark them. */
public final class IncidentLog {

    private final Store store;
    private final ResolvedConfig resolved;
    private final Clock clock;

    IncidentLog(Store store, ResolvedConfig resolved, Clock clock) {

        this.store = store;
        this.resolved = resolved;
        this.clock = clock;
    }

    /** All incidents, newest first, each with the diagnosis of its first failure. */
    public List<Incident> list() {
        return incidentsOf(store.load(resolved.keys()).values());
    }

    private List<Incident> incidentsOf(Collection<TableState> states) {
        return IncidentHistory.read(store, states).stream()
                .map(IncidentHistory::incident)
                .toList();
    }

    /** Says what an incident turned out to be. A later mark replaces an earlier one. */
    public Incident mark(String id, Incident.Mark mark, @Nullable String note) {
        for (TableState state : store.load(resolved.keys()).values()) {
            if (state.names(TableState.Kind.INCIDENT).contains(id)) {
                Incident incident = incidentsOf(List.of(state)).stream()
                        .filter(each -> each.id().equals(id))
                        .findFirst()
                        .orElseThrow();
                Incidents.Marking marking = new Incidents.Marking(mark, note);
                commit(state, new StateUpdate.Document(TableState.Kind.MARK, id, marking));
                return marking.on(incident);
            }
        }
        throw new UsageException("There is no incident " + id + "; `incident list` shows their ids.");
    }

    /** Records a fault on these days that the business found and no check raised. */
    public Incident record(String table, @Nullable String check, List<LocalDate> days, String note) {
        WatchedTable watched = resolved.table(table);
        String name = check == null ? null : watched.check(check).name();
        store.create();
        TableState state = store.load(table);
        List<LocalDate> sorted = days.stream().distinct().sorted().toList();
        Instant now = clock.instant();
        Incident incident = new Incident(
                Incident.REPORTED + Json.digest(table, name, sorted).substring(0, 6),
                table,
                name,
                now,
                now,
                sorted,
                note,
                Incident.Mark.BUSINESS_FIRST,
                null);
        commit(state, new StateUpdate.Document(TableState.Kind.INCIDENT, incident.id(), incident));
        return incident;
    }

    private void commit(TableState state, StateUpdate.Document document) {
        Sequence sequence =
                TableIdentity.of(state, resolved.table(state.table()).config()).nextSequence(state);
        store.commit(List.of(), List.of(new StateUpdate(state, sequence, List.of(document))));
    }
}
