package io.factwatch.run;

import io.factwatch.check.CheckContext;
import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Findings;
import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Attempt;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import io.factwatch.config.StoreConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.Suspects;
import io.factwatch.job.Incident;
import io.factwatch.lifecycle.CheckPast;
import io.factwatch.lifecycle.CheckState;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.FailureTracker;
import io.factwatch.lifecycle.Incidents;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.lifecycle.OpenFailure;
import io.factwatch.lifecycle.ScanFinding;
import io.factwatch.lifecycle.Settled;
import io.factwatch.lifecycle.StoredChecks;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Measured;
import io.factwatch.store.KeySample;
import io.factwatch.store.MetricRow;
import io.factwatch.store.Result;
import io.factwatch.store.Sequence;
import io.factwatch.store.StateUpdate;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one table at one version through plan, measure, judge and settle. It writes nothing. */
final class TableRun {
    private final WatchedTable watched;
    private final TableConfig config;
    private final PinnedTable table;
    private final Execution run;
    private final TableState state;
    private final StoreConfig store;
    private final TableIdentity identity;
    private final Sequence sequence;
    private final RunDays days;
    private final @Nullable Long version;

    TableRun(
            WatchedTable watched,
            PinnedTable table,
            TableIdentity identity,
            Execution run,
            TableState state,
            StoreConfig store) {
        this.watched = watched;
        this.config = watched.config();
        this.table = table;
        this.identity = identity;
        this.run = run;
        this.state = state;
        this.store = store;
        sequence = identity.nextSequence(state);
        days = new RunDays(table, run);
        version = table.tryOpen().map(Snapshot::version).orElse(null);
    }

    private List<ConfiguredCheck> checks() {
        return watched.checks().stream()
                .filter(check -> run.kind() != JobKind.SCAN || check.check().provesKeys())
                .toList();
    }

    /** {@code stillOpen} holds the failures that only {@code metrics} knows of, because the state is lost. */
    TableOutcome runOrFail(Supplier<List<Store.Failing>> stillOpen) {
        Attempt<TableOutcome> outcome = Attempt.of(() -> run(stillOpen.get()));
        return outcome.value().orElseGet(() -> failed(outcome.failure().orElseThrow()));
    }

    private TableOutcome run(List<Store.Failing> stillOpen) {
        Map<String, CheckPast> pasts = StoredChecks.pasts(state, watched, identity, run.today(config), stillOpen);
        List<PlannedCheck> plan = checks().stream()
                .map(check -> PlannedCheck.plan(table, check, Objects.requireNonNull(pasts.get(check.name()))))
                .toList();
        Measurements measurements = new TableMeasurer(table, run, state, store).measure(plan, days);
        List<TableOutcome.ResultRow> judged = new ArrayList<>();
        List<KeySample> samples = new ArrayList<>();
        Map<String, CheckState> states = new LinkedHashMap<>();
        for (PlannedCheck planned : plan) {
            Attempt<CheckContext> context = measurements.of(planned.check());
            Attempt<Findings> findings = context.map(planned.check().check()::judge);
            Settled settled = settle(planned, context, findings, measurements.measured());
            List<TableOutcome.ResultRow> rows = settled.entries().stream()
                    .map(entry -> row(planned, entry, findings, measurements.measured()))
                    .toList();
            judged.addAll(rows);
            context.value().ifPresent(known -> samples(planned, known, rows).forEach(samples::add));
            states.put(planned.check().name(), settled.state());
        }
        if (!stillOpen.isEmpty()) {
            // A scan passes on what was recovered for the checks that it leaves out.
            pasts.forEach((check, past) -> states.putIfAbsent(check, past.state()));
        }
        return new TableOutcome(
                watched,
                table,
                new StateUpdate(state, sequence, documents(measurements, states, judged)),
                judged,
                samples,
                states,
                measurements.proofs().values().stream().anyMatch(proof -> proof.gap() != null));
    }

    /** For a fault that lies in no one check, such as a state that cannot be read. Nothing is remembered of it. */
    TableOutcome failed(String cause) {
        List<TableOutcome.ResultRow> errors = checks().stream()
                .map(check -> {
                    Verdict error = Verdict.error(config.key(), check.name(), cause);
                    MetricRow row = new MetricRow(
                            run.result(config, version, check, advised(error.toBuilder(), check, error)),
                            sequence,
                            identity.definitionOf(config, check),
                            run.now(),
                            null);
                    return new TableOutcome.ResultRow(check, error, row, Settled.Role.CURRENT, null, null);
                })
                .toList();
        return new TableOutcome(
                watched, table, new StateUpdate(state, sequence, List.of()), errors, List.of(), Map.of(), false);
    }

    private Settled settle(
            PlannedCheck planned, Attempt<CheckContext> context, Attempt<Findings> findings, Measured measured) {
        ConfiguredCheck check = planned.check();
        Optional<String> cause = findings.failure();
        if (cause.isPresent()) {
            Set<LocalDate> changed = check.check().judgesDays() ? measured.changedDays(planned.measures()) : Set.of();
            return FailureTracker.erred(
                    planned.past(),
                    days.target(check),
                    Verdict.error(config.key(), check.name(), cause.get()),
                    changed,
                    run.now());
        }
        Settled settled =
                FailureTracker.judged(planned.past(), context.get().days(), findings.get(), run.now(), version);
        String scan = run.kind() == JobKind.SCAN
                ? sequence.text()
                : run.slice() != null
                        ? settled.state().scanHeeded()
                        : ScanFinding.of(state, check.name())
                                .map(ScanFinding::id)
                                .orElse(null);
        return new Settled(settled.entries(), settled.state().heeding(scan));
    }

    private List<StateUpdate.Document> documents(
            Measurements measurements, Map<String, CheckState> states, List<TableOutcome.ResultRow> judged) {
        List<StateUpdate.Document> documents = new ArrayList<>();
        table.tryOpen().ifPresent(unused -> documents.add(identity.storedWith(sequence)));
        // The stored figures are evidence, and are replaced only once their guard has given its verdict.
        boolean unguarded = judged.stream()
                .anyMatch(each ->
                        each.check().check().guardsHistory() && each.verdict().status() == Status.ERROR);
        if (!unguarded && measurements.measured().measures().contains(Measure.ROWS)) {
            documents.add(new StateUpdate.Document(
                    TableState.Kind.HISTORY, "", measurements.measured().history()));
        }
        measurements
                .measured()
                .summaries()
                .forEach((check, taken) -> taken.value()
                        .ifPresent(own -> documents.add(
                                new StateUpdate.Document(TableState.Kind.SUMMARIES, check, own.toStore()))));
        if (run.slice() == null) {
            measurements
                    .proofs()
                    .forEach((name, proof) ->
                            documents.add(new StateUpdate.Document(TableState.Kind.PROOF, name, proof.toStore())));
        }
        states.forEach((check, own) -> {
            documents.add(new StateUpdate.Document(TableState.Kind.LEDGER, check, own));
            if (sequence.text().equals(own.scanHeeded())) {
                documents.add(new StateUpdate.Document(
                        TableState.Kind.SCAN,
                        check,
                        new ScanFinding(
                                sequence.text(),
                                own.definition(),
                                !own.failing().isEmpty())));
            }
        });
        List<Result> current = judged.stream()
                .filter(each -> each.role() == Settled.Role.CURRENT)
                .map(TableOutcome.ResultRow::result)
                .toList();
        if (run.kind() == JobKind.RUN) {
            Stream.of(TableState.Kind.LEDGER, TableState.Kind.SCAN, TableState.Kind.SUMMARIES)
                    .flatMap(kind -> state.removingOthers(kind, states.keySet()))
                    .forEach(documents::add);
            if (current.stream().noneMatch(result -> result.status() == Status.ERROR)) {
                state.removingOthers(
                                TableState.Kind.PROOF, measurements.proofs().keySet())
                        .forEach(documents::add);
            }
        }
        Incidents.changedBy(current, state.all(TableState.Kind.INCIDENT, Incident.class), watched, run)
                .forEach(incident ->
                        documents.add(new StateUpdate.Document(TableState.Kind.INCIDENT, incident.id(), incident)));
        return documents;
    }

    private TableOutcome.ResultRow row(
            PlannedCheck planned, Settled.Entry entry, Attempt<Findings> findings, Measured measured) {
        ConfiguredCheck check = planned.check();
        Verdict verdict = entry.verdict();
        Verdict.Builder told = verdict.toBuilder();
        if (verdict.status() != Status.ERROR) {
            boolean scanned = !planned.measures().isEmpty();
            LocalDate from = scanned ? measured.history().readFrom() : null;
            told.detailUnlessSet("read", scanned ? measured.read() : "the table's row count")
                    .detailUnlessSet("coverage", from == null ? null : "the days from " + from + " on");
        }
        Verdict shown = entry.role() == Settled.Role.HISTORY ? told.build() : advised(told, check, verdict);
        // Queries compare closes_at with the real clock, which says nothing about a run that replays the past.
        boolean replay = run.now().isBefore(Instant.now().minus(OpenFailure.LEAST_OPEN));
        MetricRow row = new MetricRow(
                run.result(config, version, check, shown),
                sequence,
                planned.past().state().definition(),
                entry.openedAt(),
                replay ? null : entry.closesAt());
        Suspects suspects = findings.value().stream()
                .flatMap(found -> found.suspects().stream())
                .filter(suspected -> suspected.subject().equals(verdict.subject())
                        && suspected.duplicates().found().keys() > 0)
                .map(Findings.Suspected::duplicates)
                .findFirst()
                .orElse(null);
        return new TableOutcome.ResultRow(
                check,
                verdict,
                row,
                entry.role(),
                suspects,
                planned.past().state().passedAt());
    }

    /** Adds what a failure means and what to do about it. One that does not alert asks nothing of anybody. */
    private Verdict advised(Verdict.Builder told, ConfiguredCheck check, Verdict verdict) {
        boolean alerts = verdict.status() == Status.FAIL && verdict.severityOr(check.severity()) != Severity.INFO;
        if (alerts) {
            Symptom symptom = check.check().symptom(verdict);
            told.effect(symptom.effect()).detail("symptom", Words.lowerCase(symptom));
        }
        if (alerts || verdict.status() == Status.ERROR) {
            told.reworded(message -> new NextStep(config, table, check, run, version != null).addTo(message, verdict));
        }
        return told.build();
    }

    private Stream<KeySample> samples(PlannedCheck planned, CheckContext context, List<TableOutcome.ResultRow> rows) {
        return planned.proofs()
                .flatMap(need -> context.answers().proof(need).duplicates().samples().stream()
                        .map(sample -> {
                            Map<String, @Nullable String> key = new LinkedHashMap<>();
                            IntStream.range(0, sample.values().size())
                                    .forEach(part -> key.put(
                                            need.key().names().get(part),
                                            sample.values().get(part)));
                            return new KeySample(
                                    rows.get(0).result(),
                                    key,
                                    sample.copies(),
                                    run.now().plus(store.samplesKept()));
                        }));
    }
}
