package io.factwatch.job;

import io.factwatch.common.Json;
import io.factwatch.common.Lazy;
import io.factwatch.common.Sql;
import io.factwatch.config.Policy;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Changes;
import io.factwatch.grain.Key;
import io.factwatch.grain.Proof;
import io.factwatch.grain.Prover;
import io.factwatch.measure.Scope;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Chooses the cheapest exact way to prove each key of a table, and keeps the proofs for the next run. */
final class Proofs {
    private final PinnedTable table;
    private final Execution run;
    private final TableState state;
    private final int mostSamples;
    private final Map<String, Lazy<Proof>> proofs = new ConcurrentHashMap<>();

    Proofs(PinnedTable table, Execution run, TableState state, int mostSamples) {
        this.table = table;
        this.run = run;
        this.state = state;
        this.mostSamples = mostSamples;
    }

    /** {@code failing} says whether duplicates were reported before, which only a look at them may clear. */
    Proof prove(Key key, @Nullable String where, boolean failing) {
        String zone = where == null
                ? null
                : table.table().rows().sparkSession().conf().get("spark.sql.session.timeZone");
        String name = Json.digest(key.definition(), where, zone);
        return proofs.computeIfAbsent(
                        name,
                        unused -> new Lazy<>(() -> {
                            Proof proof = choose(
                                    key,
                                    where,
                                    state.get(TableState.Kind.PROOF, name, Proof.class)
                                            .orElse(null),
                                    failing);
                            if (run.slice() == null) {
                                state.put(TableState.Kind.PROOF, name, proof.toStore());
                            }
                            return proof;
                        }))
                .get();
    }

    /** Forgets the proofs of keys that no check has asked for. */
    void dropUnused() {
        state.retain(TableState.Kind.PROOF, proofs.keySet());
    }

    private Proof choose(Key key, @Nullable String where, @Nullable Proof earlier, boolean failing) {
        Policy policy = table.config().policy();
        Prover prover = new Prover(table.table(), key, Scope.of(where).filter(), mostSamples);
        boolean sliceOnly = policy.scope() == Policy.Reach.SLICE;
        if (run.kind() == JobKind.SCAN) {
            return prover.whole("a scan trusts nothing stored");
        }
        if (run.slice() != null) {
            return prover.slice(run.slice(), sliceOnly);
        }
        boolean hadDuplicates = earlier != null && earlier.duplicates().keys() > 0;
        if (failing && !hadDuplicates) {
            return prover.whole("duplicates were reported before");
        }
        if (Sql.isUnstable(where)) {
            return afresh(prover, "its filter depends on the clock or on another table", hadDuplicates);
        }
        if (earlier == null) {
            return afresh(prover, "no earlier proof of this key is recorded", false);
        }
        if (Prover.isOutgrown(earlier, sliceOnly, policy.firstRunDays() != null)) {
            return prover.whole("the earlier proof covered only part of it");
        }
        Changes changes = table.changesSince(earlier.bookmark(), key.fields());
        return changes instanceof Changes.Known known
                ? prover.extend(earlier, known, sliceOnly)
                : afresh(prover, ((Changes.Unknown) changes).reason(), hadDuplicates);
    }

    private Proof afresh(Prover prover, String reason, boolean hadDuplicates) {
        TableConfig config = table.config();
        Integer days = config.policy().firstRunDays();
        if (days == null || hadDuplicates) {
            return prover.whole(reason);
        }
        LocalDate from = run.target(config, config.policy().lag()).minusDays(days - 1L);
        return prover.part(
                table.day().orElseThrow().since((int) from.toEpochDay()),
                "the days from " + from + " on (first-run-reads), because " + reason,
                "rows before " + from + " were not compared with each other; a scan proves them");
    }
}
