package io.factwatch.run;

import static java.util.stream.Collectors.toMap;
import static org.apache.spark.sql.functions.expr;

import io.factwatch.check.Need;
import io.factwatch.common.Attempt;
import io.factwatch.common.Json;
import io.factwatch.common.Parallel;
import io.factwatch.common.Sql;
import io.factwatch.config.Policy;
import io.factwatch.config.StoreConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Changes;
import io.factwatch.grain.Indexer;
import io.factwatch.grain.Key;
import io.factwatch.grain.KeyIndex;
import io.factwatch.grain.Proof;
import io.factwatch.grain.Prover;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.lifecycle.ScanFinding;
import io.factwatch.measure.Days;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the cheapest exact way to prove each key of a table. */
record KeyProofs(
        PinnedTable table,
        Execution run,
        TableState state,
        @Nullable StoreConfig store) {
    private static final int PROOFS_AT_ONCE = 4;

    /** The proofs that these checks need, by the name of the need. A key that several share is proven once. */
    Map<String, Attempt<Proof>> prove(List<PlannedCheck> checks) {
        Map<String, Need.KeyProof> needs = new LinkedHashMap<>();
        Set<String> failing = new HashSet<>();
        for (PlannedCheck check : checks) {
            boolean missedScan = ScanFinding.of(state, check.check().name())
                    .filter(scan -> scan.isMissedBy(check.past().state()))
                    .isPresent();
            check.proofs().forEach(need -> {
                needs.put(need.name(), need);
                if (missedScan || check.past().hasDuplicates(need)) {
                    failing.add(need.name());
                }
            });
        }
        return Parallel.map(
                        List.copyOf(needs.values()),
                        PROOFS_AT_ONCE,
                        need -> Map.entry(need.name(), Attempt.of(() -> prove(need, failing.contains(need.name())))))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The name of a proof in the store. A filter may read the session's time zone. */
    String storedName(Need.KeyProof need) {
        return Json.digest(need.key().definition(), need.where(), need.where() == null ? null : sessionZone());
    }

    private String sessionZone() {
        return table.table().rows().sparkSession().conf().get("spark.sql.session.timeZone");
    }

    private @Nullable Indexer indexer(Need.KeyProof need) {
        Policy policy = table.config().policy();
        if (store == null
                || !policy.keyIndex()
                || policy.scope() == Policy.Reach.SLICE
                || Sql.isUnstable(need.where())) {
            return null;
        }
        KeyIndex.Days days = table.usableDay()
                .filter(day -> !Sql.isUnstable(day.expression()))
                .map(day -> new KeyIndex.Days(
                        Json.digest(day.definition(), day.expression() == null ? null : sessionZone()),
                        day.number(),
                        day::select))
                .orElse(KeyIndex.Days.NONE);
        Store own = new Store(table.table().rows().sparkSession(), store);
        return new Indexer(own.keyIndex(state.table(), storedName(need)), days, run.kind() == JobKind.RUN);
    }

    /** {@code failing} says whether duplicates were reported before, which only a look at them may clear. */
    private Proof prove(Need.KeyProof need, boolean failing) {
        Key key = need.key();
        String where = need.where();
        Proof earlier =
                state.get(TableState.Kind.PROOF, storedName(need), Proof.class).orElse(null);
        Policy policy = table.config().policy();
        int mostSamples =
                store == null || store.samples() == null || run.kind() == JobKind.AUDIT ? 0 : store.samplesPerKey();
        Prover prover = new Prover(table.table(), key, where == null ? null : expr(where), mostSamples, indexer(need));
        boolean sliceOnly = policy.scope() == Policy.Reach.SLICE;
        if (run.kind() == JobKind.SCAN) {
            return prover.whole("a scan trusts nothing stored").keepingIndexOf(earlier);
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
            String reason = "no earlier proof of this key is recorded";
            return policy.firstRunDays() == null ? prover.first(reason) : afresh(prover, reason, false);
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
        // A batch is read whole, however old its rows are.
        if (days == null
                || config.day() == null
                || hadDuplicates
                || table.table().isPending()) {
            return prover.afresh(reason);
        }
        LocalDate from = run.target(config, config.policy().lag()).minusDays(days - 1L);
        return prover.part(
                table.day().orElseThrow().since(Days.number(from)),
                "the days from " + from + " on (first-run-reads), because " + reason,
                "rows before " + from + " were not compared with each other; a scan proves them");
    }
}
