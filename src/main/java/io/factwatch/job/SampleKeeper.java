package io.factwatch.job;

import static java.util.stream.Collectors.toCollection;

import io.factwatch.store.KeySample;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Stores samples of duplicated keys and deletes expired ones. A run that has neither never opens their table. */
record SampleKeeper(Store store, Instant now) {
    /** When a table's stored samples expire. */
    record Expiries(Set<Instant> times) {}

    void keep(List<TableOutcome> outcomes) {
        store.addSamples(outcomes.stream().flatMap(SampleKeeper::samples).toList());
        Map<TableState, NavigableSet<Instant>> expiries = new HashMap<>();
        for (TableOutcome outcome : outcomes) {
            NavigableSet<Instant> times =
                    samples(outcome).map(KeySample::expiresAt).collect(toCollection(TreeSet::new));
            outcome.state()
                    .get(TableState.Kind.SAMPLES, "", Expiries.class)
                    .ifPresent(stored -> times.addAll(stored.times));
            expiries.put(outcome.state(), times);
            save(outcome.state(), times);
        }
        expiries.values().removeIf(times -> times.headSet(now, true).isEmpty());
        store.expireSamples(expiries.keySet().stream().map(TableState::table).toList(), now);
        expiries.forEach((state, times) -> save(state, times.tailSet(now, false)));
    }

    private static Stream<KeySample> samples(TableOutcome outcome) {
        return outcome.checks().stream().flatMap(check -> check.samples().stream());
    }

    private static void save(TableState state, Set<Instant> times) {
        state.put(TableState.Kind.SAMPLES, "", times.isEmpty() ? null : new Expiries(times));
    }
}
