package io.factwatch.discovery;

import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Launcher;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import io.factwatch.config.TableConfig;
import io.factwatch.job.Incident;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.Incidents;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.lifecycle.OpenFailure;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.store.MetricRow;
import io.factwatch.store.Result;
import io.factwatch.store.Sequence;
import io.factwatch.store.StateUpdate;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results that are about a schema itself: that it was listed and judged, and which tables have left it. */
public final class SchemaResults {
    private final Store store;
    private final Execution run;
    private final List<MetricRow> rows = new ArrayList<>();
    private final List<StateUpdate> updates = new ArrayList<>();
    private final List<String> left = new ArrayList<>();

    public SchemaResults(Store store, Execution run) {
        this.store = store;
        this.run = run;
    }

    /** {@code stored} says whether the results of its tables are in the store, which this vouches for in their place. */
    public void add(Roster roster, boolean stored) {
        TableConfig schema = roster.schema().template().config();
        Verdict.Builder verdict = roster.fault() != null
                ? Verdict.of(Status.ERROR, roster.fault())
                : !stored
                        ? Verdict.of(
                                Status.ERROR, "Not all results of the tables of " + schema.key() + " could be stored")
                        : Verdict.of(roster.idle() ? Status.FAIL : Status.PASS, roster.sentence());
        TableIdentity identity = identity(
                roster.state(),
                schema,
                TableIdentity.isStoredIn(roster.state()) ? Map.of() : store.newestResults(List.of(schema.key())));
        Sequence sequence = identity.nextSequence(roster.state());
        add(
                schema,
                WatchedSchema.LISTING,
                verdict.observed((double) roster.present().size()),
                sequence,
                null);
        updates.add(new StateUpdate(roster.state(), sequence, List.of(identity.storedWith(sequence))));
        if (run.kind() == JobKind.RUN) {
            addDepartures(roster);
        }
    }

    /** A table's last run holds this one result, so that nothing of it stays open. Its history stays, in case it comes back. */
    private void addDepartures(Roster roster) {
        updates.add(roster.departures(run.now()));
        if (roster.left().isEmpty()) {
            return;
        }
        Map<String, Sequence> newest = store.newestResults(roster.left());
        store.load(roster.left()).forEach((key, state) -> {
            WatchedTable table = roster.schema().unfitted(key, key);
            TableIdentity identity = identity(state, table.config(), newest);
            Sequence sequence = identity.nextSequence(state);
            boolean dropped = roster.dropped().contains(key);
            add(
                    table.config(),
                    WatchedSchema.PRESENCE,
                    dropped
                            ? Verdict.of(
                                    Status.FAIL,
                                    key + " was dropped: it is no longer a Delta table in "
                                            + roster.schema().config().place())
                            : Verdict.of(
                                    Status.NO_DATA,
                                    key
                                            + " is no longer watched under this key, since the config leaves it out or has another entry for it"),
                    sequence,
                    dropped ? run.now().plus(OpenFailure.LEAST_OPEN) : null);
            Stream<StateUpdate.Document> closed =
                    Incidents.changedBy(List.of(), state.all(TableState.Kind.INCIDENT, Incident.class), table, run)
                            .stream()
                            .map(incident ->
                                    new StateUpdate.Document(TableState.Kind.INCIDENT, incident.id(), incident));
            updates.add(new StateUpdate(
                    state,
                    sequence,
                    Stream.concat(
                                    closed,
                                    Stream.of(identity.storedWith(sequence))
                                            .filter(unused -> TableIdentity.isStoredIn(state)))
                            .toList()));
            left.add(key);
        });
    }

    private static TableIdentity identity(TableState state, TableConfig table, Map<String, Sequence> newest) {
        TableIdentity identity = TableIdentity.of(state, table);
        return Optional.ofNullable(newest.get(table.key())).map(identity::after).orElse(identity);
    }

    private void add(
            TableConfig table, String check, Verdict.Builder builder, Sequence sequence, @Nullable Instant closesAt) {
        Verdict verdict = advised(builder, check.equals(WatchedSchema.PRESENCE)).build();
        Result result = new Result(
                run.runId(),
                run.now(),
                Words.lowerCase(run.kind()),
                table.key(),
                null,
                check,
                check,
                null,
                null,
                null,
                verdict.status(),
                Severity.WARN,
                verdict.observed(),
                null,
                null,
                null,
                null,
                verdict.message(),
                table.policy().owner(),
                table.policy().runbook(),
                verdict.details());
        rows.add(new MetricRow(
                result,
                sequence,
                check,
                result.alerts() || result.status() == Status.ERROR ? run.now() : null,
                closesAt));
    }

    private Verdict.Builder advised(Verdict.Builder verdict, boolean dropped) {
        if (!verdict.build().status().isTrouble()) {
            return verdict;
        }
        Launcher launcher = run.launcher();
        String advice = dropped
                ? "Restore it, unless it was meant to go; this warning closes by itself after 24 hours"
                : "Check the schema's entry in the config, and what the job may read and write";
        return verdict.effect(
                        dropped
                                ? "Whatever reads the table fails, and it is no longer checked"
                                : "A fault in the schema's tables can go unnoticed")
                .reworded(message -> launcher == null
                        ? message.advising(advice, null)
                        : message.advising(
                                advice + ". To list the tables that are watched", launcher.command("validate")));
    }

    public List<Result> results() {
        return rows.stream().map(MetricRow::result).toList();
    }

    public void commit() {
        // No later run would delete these samples.
        store.expireSamples(left, run.now().plus(Duration.ofDays(365_000)));
        store.commit(rows, updates);
    }
}
