package io.factwatch.run;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Part;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.config.StoreConfig;
import io.factwatch.grain.Suspects;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.Settled;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.store.Result;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One table's verdicts as a run would give them, and the state that it would leave. Nothing is stored. */
public record DryRun(List<Judged> current, TableState state) {
    /** The next step after a failed audit. */
    public static final String ADVICE = "Fix the batch, and audit it again before you write it";

    /**
     * A verdict that counts now.
     *
     * @param suspects the duplicates that a failure rests on
     */
    public record Judged(
            ConfiguredCheck check,
            Verdict verdict,
            Result result,
            @Nullable Suspects suspects) {
        public Judged adding(String clause) {
            return new Judged(
                    check, verdict, result.reworded(said -> said.leading(Part.FACTS, clause), Map.of()), suspects);
        }
    }

    public static DryRun of(
            WatchedTable watched, PinnedTable table, Execution run, TableState state, StoreConfig store) {
        return of(watched, table, run, state, store, List.of());
    }

    /** {@code stillOpen} holds the failures that only {@code metrics} knows of, because the state is lost. */
    public static DryRun of(
            WatchedTable watched,
            PinnedTable table,
            Execution run,
            TableState state,
            StoreConfig store,
            List<Store.Failing> stillOpen) {
        table.requireKnownTo(state);
        TableIdentity identity = TableIdentity.of(state, watched.config())
                .advancedTo(watched.config(), table.table().bookmark(), true);
        TableRun tableRun = new TableRun(watched, table, identity, run, state, store);
        TableOutcome outcome = tableRun.runOrFail(() -> stillOpen);
        return new DryRun(
                outcome.judged().stream()
                        .filter(row -> row.role() == Settled.Role.CURRENT)
                        .map(row -> new Judged(row.check(), row.verdict(), row.result(), row.suspects()))
                        .toList(),
                state.after(outcome.update()));
    }
}
