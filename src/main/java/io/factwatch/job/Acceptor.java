package io.factwatch.job;

import static java.util.stream.Collectors.groupingBy;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Verdict;
import io.factwatch.check.WatchedTable;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.grain.Duplicates;
import io.factwatch.store.MetricRow;
import io.factwatch.store.Result;
import io.factwatch.store.Sequence;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records an acceptance and closes the failures that it covers, without reading the monitored table. */
final class Acceptor {
    private final Store store;
    private final WatchedTable table;
    private final AcceptOptions options;
    private final Execution run;
    private final TableState state;
    private final Binding binding;
    private final Sequence sequence;
    private final List<MetricRow> rows = new ArrayList<>();

    Acceptor(Store store, WatchedTable table, AcceptOptions options, Execution run) {
        this.store = store;
        this.table = table;
        this.options = options;
        this.run = run;
        state = Objects.requireNonNull(store.load(List.of(table.key())).get(table.key()));
        binding = Binding.of(state, table.config());
        sequence = binding.nextSequence(state);
    }

    /** Returns a sentence for each thing accepted. */
    List<String> accept() {
        if (options.until() != null && options.until().isBefore(run.today(table.config()))) {
            throw new UsageException("The date " + options.until() + " has passed, so nothing would be accepted.");
        }
        if (!binding.isFor(table.config())) {
            return rebind();
        }
        List<ConfiguredCheck> checks = options.check() == null ? table.checks() : List.of(table.check(options.check()));
        List<String> accepted =
                checks.stream().flatMap(check -> accept(check).stream()).toList();
        if (accepted.isEmpty()) {
            throw new UsageException(
                    "Nothing was accepted: " + table.key()
                            + " has no such open failure. To accept a day that is closed or still to come, name it with --day.");
        }
        store.create();
        store.commit(rows, Map.of(state, sequence));
        return accepted;
    }

    private List<String> rebind() {
        if (options.check() != null || options.day() != null) {
            throw new UsageException("The store knows " + table.key() + " as " + binding.location()
                    + ". Accept the other table first, without --check and --day.");
        }
        Binding released = binding.released();
        released.save(state);
        Stream.of(TableState.Kind.HISTORY, TableState.Kind.PROOF, TableState.Kind.LEDGER)
                .forEach(kind -> state.retain(kind, List.of()));
        store.commit(List.of(), Map.of(state, released.nextSequence(state)));
        return List.of(table.key() + " now stands for " + table.config().table() + "; its next run starts afresh.");
    }

    private List<String> accept(ConfiguredCheck check) {
        String definition = binding.definitionOf(table.config(), check);
        Ledger ledger = Ledger.of(state, check.name(), definition);
        LocalDate day = options.day();
        if (options.newLevel() && !check.check().hasBaseline()) {
            if (options.check() != null) {
                throw new UsageException("The check " + check.name() + " has no baseline that could take a new level.");
            }
            return List.of();
        }
        Acceptance filter = acceptance(check, definition, null, List.of(), null);
        List<Ledger.Open> failures = ledger.open().stream()
                .filter(open -> !open.waived()
                        && filter.concerns(
                                open.verdict().column(), open.verdict().segment()))
                .filter(open -> day == null
                        || day.equals(open.verdict().day())
                        || (options.newLevel() && !dayOf(open).isBefore(day)))
                .toList();
        boolean namesDay =
                day != null && check.check().judgesDays() && (options.check() != null || !options.newLevel());
        boolean renews = failures.isEmpty()
                && day == null
                && options.check() != null
                && options.until() != null
                && ledger.offered() != null;
        if (failures.isEmpty() && !namesDay && !renews) {
            return List.of();
        }
        failures.stream()
                .filter(open -> open.verdict().details().containsKey(Verdict.OFFERED))
                .findAny()
                .ifPresent(open -> requireWaivable(check, ledger));

        LocalDate levelFrom = !options.newLevel() ? null : day != null ? day : startOfFailures(ledger, failures);
        List<Acceptance> acceptances =
                levelFrom == null || failures.isEmpty() || options.column() != null || options.segment() != null
                        ? List.of(acceptance(check, definition, levelFrom, failures, ledger.offered()))
                        // A new level is meant for the series that failed, not for every column and segment of the
                        // check.
                        : failures.stream()
                                .collect(groupingBy(open -> new Verdict.Subject(
                                        open.verdict().column(), open.verdict().segment(), null)))
                                .values()
                                .stream()
                                .map(own -> acceptance(check, definition, levelFrom, own, null)
                                        .narrowedTo(own.get(0).verdict()))
                                .toList();
        List<String> sentences = new ArrayList<>();
        for (Acceptance acceptance : acceptances) {
            state.put(TableState.Kind.ACCEPTANCE, acceptance.id() + "/" + acceptances.indexOf(acceptance), acceptance);
            for (Ledger.Open open : acceptance.failures()) {
                Result result =
                        run.result(table.config(), binding.version(), check, acceptance.applyTo(open.verdict()));
                rows.add(new MetricRow(result, sequence, definition, null, null));
                sentences.add(result.message());
            }
        }
        state.put(TableState.Kind.LEDGER, check.name(), ledger.waiving(failures));
        return sentences.isEmpty()
                ? List.of(check.name() + " on " + table.key() + (day == null ? "" : " for " + Words.day(day)) + " is "
                        + acceptances.get(0).note())
                : sentences;
    }

    private void requireWaivable(ConfiguredCheck check, Ledger ledger) {
        if (options.until() == null) {
            throw new UsageException("Duplicates are waived only until a date: add --until for " + check.name()
                    + ", or name another check with --check.");
        }
        if (ledger.offered() == null) {
            throw new UsageException(check.name() + " has too many duplicated keys to waive one by one (the limit is "
                    + Words.number(Duplicates.MOST_LISTED) + "). Repair them, or use duplicate-rate in place of it.");
        }
    }

    private Acceptance acceptance(
            ConfiguredCheck check,
            String definition,
            @Nullable LocalDate levelFrom,
            List<Ledger.Open> failures,
            @Nullable String offered) {
        // Ids sort by time, so that the newest acceptance comes last.
        return new Acceptance(
                sequence.wallMicros() + "/" + check.name(),
                check.name(),
                definition,
                run.now(),
                options.reason().strip().replaceAll("\\s+", " "),
                options.until(),
                options.column(),
                options.segment(),
                options.day(),
                levelFrom,
                failures,
                offered);
    }

    private static LocalDate dayOf(Ledger.Open open) {
        return Objects.requireNonNullElse(open.verdict().day(), open.runDay());
    }

    /** The first day of the unbroken run of failed days that leads up to the open failures. */
    private static LocalDate startOfFailures(Ledger ledger, List<Ledger.Open> failures) {
        Ledger.Open oldest = Collections.min(failures, Comparator.comparing(Acceptor::dayOf));
        Set<LocalDate> failed = ledger.failedBySeries()
                .getOrDefault(
                        new Verdict.Subject(
                                oldest.verdict().column(), oldest.verdict().segment(), null),
                        Set.of());
        LocalDate start = dayOf(oldest);
        while (failed.contains(start.minusDays(1))) {
            start = start.minusDays(1);
        }
        return start;
    }
}
