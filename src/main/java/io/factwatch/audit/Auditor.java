package io.factwatch.audit;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Seen;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Attempt;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Parallel;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.StoreConfig;
import io.factwatch.delta.DerivedFilters;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.DuplicateFinder;
import io.factwatch.grain.Suspects;
import io.factwatch.job.AuditOptions;
import io.factwatch.job.RunSummary;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.StoredChecks;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.run.DryRun;
import io.factwatch.run.PinnedTable;
import io.factwatch.store.Result;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Carries out one audit. It writes to the store's {@code audits} table, and nowhere else. */
public record Auditor(
        SparkSession spark, WatchedTable watched, StoreConfig storeConfig, Execution run, AuditOptions options) {
    /**
     * What an audit found.
     *
     * @param marked gives the batch with the names of the checks that each row breaks, under a column's name
     */
    public record Outcome(RunSummary summary, Batch batch, Function<String, Dataset<Row>> marked) {}

    public Outcome audit(Supplier<Batch> source, Consumer<String> progress) {
        if (options.mode() == AuditOptions.Mode.MERGE
                && watched.config().grain().isEmpty()) {
            throw new UsageException(
                    "A merge matches rows by the grain, and " + watched.key() + " has none in the config.");
        }
        Store store = new Store(spark, storeConfig);
        PinnedTable early = new PinnedTable(spark, watched.config(), run);
        Supplier<TableState> loading = Parallel.start(() -> store.load(watched.key()));
        Parallel.headStart(() -> Snapshot.replayLog(early.table().rows()));
        Batch batch = source.get();
        TableState stored = loading.get();
        PinnedTable table = early.isBehind(stored) ? new PinnedTable(spark, watched.config(), run) : early;
        Attempt.of(table::table).failure().ifPresent(cause -> {
            throw new FactwatchException("Cannot audit a batch for " + watched.key() + ": " + cause + ".");
        });
        Parallel.headStart(store::createAudits);
        progress.accept("Auditing " + batch.label() + " for " + watched.key()
                + Optional.ofNullable(table.table().version())
                        .map(version -> " at version " + version)
                        .orElse(""));
        Write write = Write.of(table, batch, options, run.now());
        BatchFit fit = new BatchFit(watched, write, run);
        fit.requireJudgeable();

        // A schema or a history can only be seen to change once it has been seen.
        TableState before = hasJudgedEveryCheck(stored)
                ? stored
                : DryRun.of(watched, table, run, stored, storeConfig, lostFailures(store, stored))
                        .state();
        List<DryRun.Judged> verdicts = new FillingDays(watched, write, run, storeConfig)
                .addTo(DryRun.of(watched, write.after(), run, before, storeConfig));
        List<Result> results = Stream.concat(
                        Stream.ofNullable(options.replaceWhere()).map(fit::replaceWhere),
                        verdicts.stream()
                                .filter(judged -> !(judged.check().check().onlyLearns()
                                        && write.fit()
                                                .isNumbered(judged.verdict().column())))
                                .map(judged -> fit.withSchema(explained(judged, before, write))))
                .toList();
        Optional<String> notKept = Attempt.failureOf(() -> {
            store.createAudits();
            store.addAudit(results, batch.label(), Words.lowerCase(options.mode()));
        });
        Split split = new Split(watched, batch, write, verdicts);
        return new Outcome(
                new RunSummary(run.runId(), results, List.of(), notKept.stream().toList()),
                batch,
                column -> DerivedFilters.without(spark, () -> split.marked(column)));
    }

    private List<Store.Failing> lostFailures(Store store, TableState state) {
        return state.names(TableState.Kind.LEDGER).isEmpty() && !TableIdentity.isStoredIn(state) && store.hasResults()
                ? store.openFailures(List.of(watched.key()), run.now())
                : List.of();
    }

    private boolean hasJudgedEveryCheck(TableState state) {
        return state.names(TableState.Kind.LEDGER)
                .containsAll(
                        watched.checks().stream().map(ConfiguredCheck::name).toList());
    }

    private static boolean showsOtherRows(Verdict now, Verdict earlier) {
        return earlier.seen() instanceof Seen.Rows then
                && now.seen() instanceof Seen.Rows rows
                && !then.covers(rows, false);
    }

    /** Says whose fault a failure is, as far as that is cheap to tell. */
    private static DryRun.Judged explained(DryRun.Judged judged, TableState before, Write write) {
        if (!judged.result().alerts()) {
            return judged;
        }
        Verdict verdict = judged.verdict();
        boolean known = StoredChecks.state(before, judged.check().name()).stream()
                .flatMap(state -> state.failing().stream())
                .anyMatch(earlier -> earlier.subject().equals(verdict.subject())
                        && Objects.equals(earlier.observed(), verdict.observed())
                        && !showsOtherRows(verdict, earlier));
        if (known) {
            return judged.adding("the last check without the batch gave the same figure");
        }
        Suspects suspects = judged.suspects();
        if (suspects == null || suspects.day() != null) {
            return judged;
        }
        long within = new DuplicateFinder(suspects.key(), 0)
                .among(write.rows().rows().where(suspects.rows()), write.rows().count())
                .keys();
        return judged.adding(
                within == 0
                        ? "the batch itself repeats no key, so a copy is already in the table"
                        : "the batch itself repeats " + Words.count(within, "key"));
    }
}
