package io.factwatch.run;

import static java.util.stream.Collectors.toMap;

import io.factwatch.check.Answers;
import io.factwatch.check.Check;
import io.factwatch.check.CheckContext;
import io.factwatch.check.DaysToJudge;
import io.factwatch.check.Need;
import io.factwatch.check.SettledHistory;
import io.factwatch.common.Attempt;
import io.factwatch.common.Parallel;
import io.factwatch.config.StoreConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.Proof;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.measure.Measured;
import io.factwatch.store.TableState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The measure step: meets the needs of a table's checks, and chooses each one's days on the way. */
public final class TableMeasurer {
    /** Chooses the days of one check, once the shared scan has said what changed. */
    public interface DayChooser {
        DaysToJudge choose(PlannedCheck check, Measured measured, SettledHistory settled);
    }

    /** A check's context before its queries, and all that it needs. */
    private record Request(CheckContext context, List<Need> needs) {}

    private final PinnedTable table;
    private final Execution run;
    private final TableState state;
    private final KeyProofs keyProofs;
    private final Queries queries;

    /** Without a {@code store}, no samples of keys are taken and no key index is used. */
    public TableMeasurer(PinnedTable table, Execution run, TableState state, @Nullable StoreConfig store) {
        this.table = table;
        this.run = run;
        this.state = state;
        keyProofs = new KeyProofs(table, run, state, store);
        queries = new Queries(table, run);
    }

    public Measurements measure(List<PlannedCheck> checks, DayChooser chooser) {
        queries.reconciliations().start(checks);
        // Proofs read other columns than the shared scan does, so they overlap with it.
        Supplier<Map<String, Attempt<Proof>>> proving = Parallel.start(() -> keyProofs.prove(checks));
        Measured shared = SharedScan.measure(table, run, state, checks);
        // Checks of the whole table know their offending rows by now, so listing them overlaps with the summaries.
        Supplier<Measured> listing = Parallel.start(() -> listed(
                shared,
                requests(
                        checks.stream()
                                .filter(check -> !check.check().check().judgesDays())
                                .toList(),
                        shared,
                        SettledHistory.asMeasured(shared),
                        chooser)));
        Measured scanned = new Summaries(table, run, state, chooser)
                .addTo(shared, checks)
                .with(listing.get().history());
        SettledHistory asMeasured = SettledHistory.asMeasured(scanned);
        SettledHistory settled = checks.stream()
                .filter(check -> check.check().check().guardsHistory())
                .flatMap(check -> Attempt.of(
                        () -> check.check().check().settledHistory(context(check, scanned, asMeasured, chooser)))
                        .value()
                        .stream())
                .findFirst()
                .orElse(asMeasured);
        // Those that wait for a proof come last, so that the others' queries overlap with it.
        List<PlannedCheck> ordered = checks.stream()
                .sorted(Comparator.comparing(check -> check.proofs().findAny().isPresent()))
                .toList();
        List<Attempt<Request>> requests = requests(ordered, scanned, settled, chooser);
        Measured measured = listed(scanned, requests);
        Map<String, Attempt<CheckContext>> contexts = new HashMap<>();
        for (int index = 0; index < checks.size(); index++) {
            Measured sofar = measured;
            Attempt<CheckContext> context = requests.get(index).map(request -> answered(request, sofar, proving));
            contexts.put(ordered.get(index).check().name(), context);
            measured = context.value().map(CheckContext::measured).orElse(measured);
        }
        Map<String, Proof> proofs = new HashMap<>();
        checks.stream()
                .flatMap(PlannedCheck::proofs)
                .forEach(need -> proofOf(need, proving)
                        .value()
                        .ifPresent(proof -> proofs.put(keyProofs.storedName(need), proof)));
        return new Measurements(measured, contexts, proofs);
    }

    private List<Attempt<Request>> requests(
            List<PlannedCheck> checks, Measured measured, SettledHistory settled, DayChooser chooser) {
        return checks.stream()
                .map(check -> Attempt.of(() -> request(
                        check.check().check(),
                        check.needs().get(),
                        context(check, measured, settled, chooser),
                        listsRows(check))))
                .toList();
    }

    /** One read lists the offending rows of all checks. If it fails, each tries alone and has the error to itself. */
    private Measured listed(Measured measured, List<Attempt<Request>> requests) {
        List<Need> listings = requests.stream()
                .flatMap(request -> request.value().stream())
                .flatMap(request -> request.needs.stream())
                .filter(Need.CountedRows.class::isInstance)
                .toList();
        return Attempt.of(() -> measured.with(queries.extend(measured.history(), listings)))
                .value()
                .orElse(measured);
    }

    /** The context for another check that has the same measures, such as the same one with other thresholds. */
    public CheckContext remeasure(Check other, CheckContext context) {
        return answered(request(other, other.needs(table), context, false), context.measured(), Map::of);
    }

    private CheckContext context(PlannedCheck check, Measured measured, SettledHistory settled, DayChooser chooser) {
        check.needs().get();
        measured.require(check.measures());
        Snapshot snapshot = table.table();
        return new CheckContext(
                snapshot.schema(),
                table.usableDay().orElse(null),
                snapshot.bookmark(),
                snapshot.hasHistory(),
                run.now(),
                run.slice(),
                chooser.choose(check, measured, settled),
                check.measures(),
                measured,
                settled,
                Answers.NONE,
                check.past());
    }

    /** Which rows failed matters only to a failure that can be accepted, or has been. */
    private boolean listsRows(PlannedCheck check) {
        return run.kind() == JobKind.AUDIT ? check.past().hasAcceptances() : run.kind() != JobKind.BACKTEST;
    }

    private Request request(Check check, List<Need> declared, CheckContext context, boolean listsRows) {
        return new Request(
                context,
                Stream.concat(declared.stream(), check.furtherNeeds(table, context).stream())
                        .filter(need -> listsRows || !(need instanceof Need.CountedRows))
                        .toList());
    }

    private CheckContext answered(Request request, Measured measured, Supplier<Map<String, Attempt<Proof>>> proving) {
        Measured extended = measured.with(queries.extend(measured.history(), request.needs));
        Map<String, Proof> proofs = PlannedCheck.only(Need.KeyProof.class, request.needs)
                .collect(toMap(
                        Need.KeyProof::name, need -> proofOf(need, proving).get(), (first, second) -> first));
        return request.context.with(extended, queries.answer(request.needs, extended, proofs));
    }

    private static Attempt<Proof> proofOf(Need.KeyProof need, Supplier<Map<String, Attempt<Proof>>> proving) {
        return Objects.requireNonNull(proving.get().get(need.name()));
    }
}
