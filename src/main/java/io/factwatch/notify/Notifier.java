package io.factwatch.notify;

import static java.util.stream.Collectors.flatMapping;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Attempt;
import io.factwatch.common.Parallel;
import io.factwatch.common.Words;
import io.factwatch.config.Webhook;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import io.factwatch.store.Sequence;
import io.factwatch.store.StateUpdate;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/**
 * Sends each webhook one message with all that it has not heard. Its methods do not throw: they return a sentence for
 * each thing that went wrong, and the next job tries again.
 */
public final class Notifier {
    private static final int WEBHOOKS_AT_ONCE = 8;

    /** One table's news for one webhook. */
    private record Account(String table, Webhook webhook, Told told) {}

    private final SparkSession spark;
    private final ResolvedConfig config;
    private final Store store;
    private final Instant now;
    private final Consumer<String> progress;

    public Notifier(SparkSession spark, ResolvedConfig config, Instant now, Consumer<String> progress) {
        this.spark = spark;
        this.config = config;
        this.store = new Store(spark, config.store());
        this.now = now;
        this.progress = progress;
    }

    /** After a run or a scan, for the tables that it judged. */
    public List<String> after(RunSummary summary) {
        Set<String> judged = summary.results().stream().map(Result::tableName).collect(toSet());
        // What the store may have refused is told all the same.
        List<Failure> unstored = summary.problems().isEmpty()
                ? List.of()
                : Stream.concat(summary.failures().stream(), summary.errors().stream())
                        .map(result -> Failure.of(result, now))
                        .toList();
        // A dropped table has no more results, but may have a message that is still unsent.
        Predicate<String> concerned = key -> judged.contains(key)
                || config.schemaOf(key)
                        .filter(schema -> judged.contains(schema.key()))
                        .isPresent();
        // The failures of a table that the config now leaves out were not repaired, so they are not told as closed.
        Set<String> released = summary.results().stream()
                .filter(result -> result.checkType().equals(WatchedSchema.PRESENCE) && !result.alerts())
                .map(Result::tableName)
                .collect(toSet());
        return tell(
                config.tables().stream()
                        .filter(table -> concerned.test(table.key()))
                        .toList(),
                unstored,
                released,
                false);
    }

    /** For every table, and also of jobs that have not come. */
    public List<String> all() {
        return tell(config.tables(), List.of(), Set.of(), true);
    }

    private List<String> tell(
            List<WatchedTable> candidates, List<Failure> unstored, Set<String> released, boolean opensOverdue) {
        List<WatchedTable> tables =
                candidates.stream().filter(table -> !table.webhooks().isEmpty()).toList();
        if (tables.isEmpty()) {
            return List.of();
        }
        if (config.store().trial()) {
            progress.accept("No webhook is told, since the store has a suffix");
            return List.of();
        }
        Attempt<List<String>> attempt = Attempt.of(() -> exchange(tables, unstored, released, opensOverdue));
        List<String> faults = attempt.value()
                .orElseGet(() ->
                        List.of("No webhook was told: " + attempt.failure().orElseThrow()));
        // A program that only calls throwIfFailed would never show them.
        faults.forEach(LoggerFactory.getLogger(Notifier.class)::warn);
        return faults;
    }

    private List<String> exchange(
            List<WatchedTable> tables, List<Failure> unstored, Set<String> released, boolean opensOverdue) {
        if (opensOverdue) {
            store.create();
        }
        // Read first, or what another job tells meanwhile would be missing from the results, and look closed.
        Map<String, TableState> states =
                store.load(tables.stream().map(WatchedTable::key).toList(), TableState.Kind.TOLD);
        boolean knowsOverdue = states.values().stream()
                .flatMap(state -> state.all(TableState.Kind.TOLD, Told.class).stream())
                .flatMap(told -> told.open().stream())
                .anyMatch(known -> known.failure().level() == Failure.Level.OVERDUE);
        OpenFailures stored = new OpenFailures(spark, config.store(), tables, now);
        Supplier<List<Failure>> overdue = opensOverdue || knowsOverdue ? Parallel.start(stored::overdue) : List::of;
        List<Failure> results = stored.results();
        List<Failure> missing = missingFrom(results, unstored);
        Map<String, List<Failure>> open =
                Stream.of(results, missing, overdue.get()).flatMap(List::stream).collect(groupingBy(Failure::table));

        List<Account> accounts = new ArrayList<>();
        for (WatchedTable table : tables) {
            for (Webhook webhook : table.webhooks()) {
                Predicate<Failure> routed = failure -> !released.contains(table.key())
                        && webhooksOf(table, failure).contains(webhook);
                Told before = Objects.requireNonNull(states.get(table.key()))
                        .get(TableState.Kind.TOLD, webhook.name(), Told.class)
                        .orElse(Told.NOTHING)
                        .keeping(routed);
                accounts.add(new Account(
                        table.key(),
                        webhook,
                        before.updatedTo(open.getOrDefault(table.key(), List.of()).stream()
                                .filter(routed)
                                .filter(failure -> opensOverdue
                                        || failure.level() != Failure.Level.OVERDUE
                                        || before.knows(failure))
                                .toList())));
            }
        }
        Map<Webhook, String> failed = send(accounts);
        List<String> faults = new ArrayList<>(failed.values());
        // The next job would take a failure that is not among the results for one that has closed.
        if (missing.isEmpty()) {
            Attempt.failureOf(() -> remember(states, accounts, failed.keySet()))
                    .ifPresent(cause -> faults.add(
                            "What the webhooks were told was not stored, so they may hear it again: " + cause));
        }
        return List.copyOf(faults);
    }

    private static List<Failure> missingFrom(List<Failure> stored, List<Failure> found) {
        Function<Failure, List<?>> subject = failure -> Arrays.asList(failure.table(), failure.series(), failure.day());
        Set<List<?>> present = stored.stream().map(subject).collect(toSet());
        return found.stream()
                .filter(failure -> !present.contains(subject.apply(failure)))
                .toList();
    }

    private static List<Webhook> webhooksOf(WatchedTable table, Failure failure) {
        return table.checks().stream()
                .filter(check -> check.name().equals(failure.check()))
                .findFirst()
                .map(check -> check.config().webhooks())
                .orElse(table.config().policy().audience().webhooks());
    }

    /** Returns a sentence for each webhook that did not take its message. */
    private Map<Webhook, String> send(List<Account> accounts) {
        Map<Webhook, List<Notice>> due = accounts.stream()
                .filter(account -> !account.told.unsent().isEmpty())
                .collect(groupingBy(
                        Account::webhook,
                        LinkedHashMap::new,
                        flatMapping(account -> account.told.unsent().stream(), toList())));
        List<Map.Entry<Webhook, List<Notice>>> messages = List.copyOf(due.entrySet());
        List<Optional<String>> causes =
                Parallel.map(messages, WEBHOOKS_AT_ONCE, message -> send(message.getKey(), message.getValue()));
        Map<Webhook, String> failed = new LinkedHashMap<>();
        for (int index = 0; index < messages.size(); index++) {
            Webhook webhook = messages.get(index).getKey();
            causes.get(index)
                    .ifPresent(cause -> failed.put(
                            webhook,
                            "The message to the webhook " + webhook.name() + " was not sent: " + cause
                                    + ". The next run or alerts sends it."));
        }
        return failed;
    }

    private Optional<String> send(Webhook webhook, List<Notice> notices) {
        progress.accept("Telling the webhook " + webhook.name() + " of " + Words.count(notices.size(), "change"));
        return Attempt.failureOf(() -> WebhookClient.USUAL.post(
                Addresses.of(webhook), Payload.of(webhook.format()).write(new Digest(notices))));
    }

    private void remember(Map<String, TableState> states, List<Account> accounts, Set<Webhook> failed) {
        List<StateUpdate> updates = new ArrayList<>();
        accounts.stream().collect(groupingBy(Account::table)).forEach((table, own) -> {
            TableState state = Objects.requireNonNull(states.get(table));
            Stream<StateUpdate.Document> documents = own.stream().map(account -> {
                Told told = failed.contains(account.webhook) ? account.told : account.told.delivered();
                return new StateUpdate.Document(
                        TableState.Kind.TOLD, account.webhook.name(), told.equals(Told.NOTHING) ? null : told);
            });
            Stream<StateUpdate.Document> dropped = state.removingOthers(
                    TableState.Kind.TOLD,
                    own.stream().map(account -> account.webhook.name()).toList());
            updates.add(new StateUpdate(
                    state,
                    new Sequence(
                            0,
                            0,
                            state.nextWallMicros(),
                            UUID.randomUUID().toString().substring(0, 8)),
                    Stream.concat(documents, dropped).toList()));
        });
        store.commit(List.of(), updates);
    }
}
