package io.factwatch.job;

import io.factwatch.check.Verdict;
import io.factwatch.check.Watchlist;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import io.factwatch.diagnosis.Diagnosis;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Names, on each failure, the first layer upstream that has an open failure on the same day or as a whole. */
record Upstream(Watchlist watchlist, Map<String, TableState> states) {
    private record Failing(String table, String check, Verdict verdict) {}

    void explain(TableOutcome outcome) {
        List<String> sources = outcome.watched().config().upstream();
        if (sources.isEmpty()) {
            return;
        }
        List<String> layers = watchlist.withUpstream(sources).stream()
                .filter(key -> !key.equals(outcome.watched().key()))
                .toList();
        List<Failing> failing = layers.stream().flatMap(this::failing).toList();
        outcome.judged().filter(judged -> judged.result().alerts()).forEach(judged -> {
            LocalDate day = judged.result().day();
            Optional<Failing> first = failing.stream()
                    .filter(each -> day == null || each.verdict.day() == null || day.equals(each.verdict.day()))
                    .findFirst();
            boolean allSeen = layers.stream()
                    .noneMatch(key -> Objects.requireNonNull(states.get(key))
                            .names(TableState.Kind.LEDGER)
                            .isEmpty());
            if (first.isPresent()) {
                judged.explain(new Diagnosis(
                        "the first layer that went wrong is " + first.get().table + " (its check " + first.get().check
                                + ")",
                        Map.of("first_failing_layer", first.get().table, "first_failing_check", first.get().check)));
            } else if (allSeen) {
                judged.explain(new Diagnosis(
                        "nothing is open upstream in " + Words.list(layers, 3),
                        Map.of("first_failing_layer", outcome.watched().key())));
            }
        });
    }

    private Stream<Failing> failing(String key) {
        TableState state = Objects.requireNonNull(states.get(key));
        return watchlist.table(key).checks().stream()
                .filter(check -> check.severity() != Severity.INFO)
                .flatMap(check -> state.get(TableState.Kind.LEDGER, check.name(), Ledger.class).stream()
                        .flatMap(ledger -> ledger.open().stream())
                        .filter(open -> !open.waived() && !open.verdict().informational())
                        .map(open -> new Failing(key, check.name(), open.verdict())));
    }
}
