package io.factwatch.job;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.check.WatchedTable;
import io.factwatch.common.Errors;
import io.factwatch.common.Parallel;
import io.factwatch.common.Times;
import io.factwatch.config.StoreConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.Suspects;
import io.factwatch.store.KeySample;
import io.factwatch.store.MetricRow;
import io.factwatch.store.Result;
import io.factwatch.store.Sequence;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges all the checks of one table at one version. It reads the table and writes nothing. */
final class TableJob {
    private static final int CHECKS_AT_ONCE = 4;

    private final WatchedTable watched;
    private final TableConfig config;
    private final PinnedTable table;
    private final Execution run;
    private final TableState state;
    private final StoreConfig store;
    private final List<ConfiguredCheck> checks;
    private final SharedScan scan;
    private final Proofs proofs;
    private final Binding binding;
    private final Sequence sequence;
    private final @Nullable Long version;

    TableJob(WatchedTable watched, PinnedTable table, Execution run, TableState state, StoreConfig store) {
        this.watched = watched;
        this.config = watched.config();
        this.table = table;
        this.run = run;
        this.state = state;
        this.store = store;
        checks = watched.checks().stream()
                .filter(check -> run.kind() != JobKind.SCAN || check.check().provesKeys())
                .toList();
        scan = new SharedScan(table, run, state, checks);
        proofs = new Proofs(table, run, state, store.samples() == null ? 0 : store.samplesPerKey());
        Optional<Snapshot> snapshot = table.tryOpen();
        Binding stored = Binding.of(state, config);
        binding = snapshot.map(opened -> stored.advancedTo(config, opened)).orElse(stored);
        version = snapshot.map(Snapshot::version).orElse(null);
        sequence = binding.nextSequence(state);
        snapshot.ifPresent(unused -> binding.save(state));
    }

    TableOutcome judge() {
        // Proofs read other columns than the shared scan does, so they overlap with it.
        Predicate<ConfiguredCheck> apart = check -> check.check().provesKeys();
        List<ConfiguredCheck> proving = checks.stream().filter(apart).toList();
        Supplier<List<TableOutcome.CheckOutcome>> proved =
                Parallel.start(() -> Parallel.map(proving, CHECKS_AT_ONCE, this::judge));
        List<TableOutcome.CheckOutcome> others =
                checks.stream().filter(apart.negate()).map(this::judge).toList();
        TableOutcome outcome = new TableOutcome(
                watched,
                table,
                state,
                sequence,
                Stream.concat(proved.get().stream(), others.stream()).toList());
        scan.save();
        List<Result> current = outcome.results(Settlement.Role.CURRENT).toList();
        if (run.kind() == JobKind.RUN) {
            state.retain(
                    TableState.Kind.LEDGER,
                    checks.stream().map(ConfiguredCheck::name).toList());
            if (current.stream().noneMatch(result -> result.status() == Status.ERROR)) {
                proofs.dropUnused();
            }
        }
        IncidentLog.update(state, watched, checks, current, run);
        return outcome;
    }

    private TableOutcome.CheckOutcome judge(ConfiguredCheck check) {
        String definition = binding.definitionOf(config, check);
        Ledger ledger = Ledger.of(state, check.name(), definition);
        boolean daily = check.check().judgesDays();
        LocalDate target = daily || config.day() != null
                ? run.target(config, check.config().lag())
                : run.today(config);
        Settlement settlement = new Settlement(ledger, target, run.now());
        List<CheckEvidence.Found> found = List.of();
        List<Suspects> suspects = List.of();
        Ledger settled;
        try {
            table.table();
            boolean measured = !scan.require(check).isEmpty();
            Agenda agenda = daily
                    ? Agenda.plan(
                            run,
                            config,
                            check.config().lag(),
                            ledger,
                            scan.changedDays(check),
                            scan.sliceDays(),
                            day -> scan.excuse(check, day))
                    : Agenda.of(target);
            List<Acceptance> acceptances = Acceptance.inForce(state, check.name(), definition, run.today(config));
            CheckEvidence evidence = new CheckEvidence(table, run, scan, proofs, ledger, acceptances, agenda.days());
            List<Verdict> verdicts = check.check().judge(evidence).stream()
                    .map(verdict -> sayingWhatWasRead(verdict, measured))
                    .toList();
            settled = settlement.judged(verdicts, agenda, acceptances, evidence.memory(), evidence.offered(), version);
            found = evidence.found();
            suspects = evidence.suspects();
        } catch (Exception failure) {
            // Spark's checked exceptions arrive undeclared.
            settled = settlement.erred(error(config, check, failure), scan.changedDays(check));
        }
        state.put(TableState.Kind.LEDGER, check.name(), settled);
        List<TableOutcome.Judged> judged = settlement.entries().stream()
                .filter(entry ->
                        entry.verdict().day() == null || entry.verdict().day().getYear() >= RunOptions.FIRST_YEAR)
                .map(entry -> row(check, definition, entry))
                .toList();
        return new TableOutcome.CheckOutcome(
                judged, found.stream().flatMap(each -> samples(each, judged)).toList(), suspects, ledger.passedAt());
    }

    static Verdict error(TableConfig table, ConfiguredCheck check, Exception failure) {
        return Verdict.of(
                        Status.ERROR,
                        "The check " + check.name() + " on " + table.key() + " could not be evaluated: "
                                + Errors.describe(failure))
                .build();
    }

    private Verdict sayingWhatWasRead(Verdict verdict, boolean measured) {
        if (verdict.details().containsKey("read")) {
            return verdict;
        }
        LocalDate from = measured ? scan.measured().history().readFrom() : null;
        return verdict.toBuilder()
                .detail("read", measured ? scan.measured().read() : "the table's row count")
                .detail("coverage", from == null ? null : "the days from " + from + " on")
                .build();
    }

    private TableOutcome.Judged row(ConfiguredCheck check, String definition, Settlement.Entry entry) {
        // Queries compare closes_at with the real clock, which says nothing about a run that replays the past.
        boolean replay = run.now().isBefore(Times.instant(sequence.wallMicros()).minus(Ledger.LEAST_OPEN));
        Result result = run.result(config, version, check, entry.verdict());
        return new TableOutcome.Judged(
                new MetricRow(result, sequence, definition, entry.openedAt(), replay ? null : entry.closesAt()),
                entry.role());
    }

    private Stream<KeySample> samples(CheckEvidence.Found found, List<TableOutcome.Judged> judged) {
        return found.duplicates().samples().stream().map(sample -> {
            Map<String, @Nullable String> key = new LinkedHashMap<>();
            IntStream.range(0, sample.values().size())
                    .forEach(part -> key.put(
                            found.key().names().get(part), sample.values().get(part)));
            return new KeySample(
                    judged.get(0).result(), key, sample.copies(), run.now().plus(store.samplesKept()));
        });
    }
}
