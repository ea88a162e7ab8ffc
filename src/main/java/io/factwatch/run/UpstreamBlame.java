package io.factwatch.run;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Part;
import io.factwatch.check.Seen;
import io.factwatch.check.Symptom;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import io.factwatch.diagnosis.Diagnosis;
import io.factwatch.lifecycle.CheckState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Names, on each failure, the first layer upstream with an open failure that can have caused it.
 *
 * @param states the state of each check by table, as this run has left it so far
 */
record UpstreamBlame(ResolvedConfig config, Function<String, Map<String, CheckState>> states) {
    private record Failing(String table, ConfiguredCheck check, Verdict verdict) {}

    TableOutcome explain(TableOutcome outcome) {
        List<String> layers = config.withUpstream(outcome.watched().config().upstream()).stream()
                .filter(key -> !key.equals(outcome.watched().key()))
                .toList();
        if (layers.isEmpty()) {
            return outcome;
        }
        List<Failing> failing = layers.stream().flatMap(this::failing).toList();
        boolean allSeen = layers.stream().noneMatch(key -> states.apply(key).isEmpty());
        boolean keysHold = outcome.watched().provesKeys()
                && outcome.judged().stream().noneMatch(each -> each.verdict().seen() instanceof Seen.Keys);
        return outcome.with(judged -> {
            if (!judged.result().alerts()) {
                return judged;
            }
            Optional<Failing> first = failing.stream()
                    .filter(each -> canCause(each, judged, keysHold))
                    .findFirst();
            if (first.isPresent()) {
                String check = first.get().check.name();
                return judged.explained(new Diagnosis(
                        "the first layer that went wrong is " + first.get().table + " (its check " + check + ")",
                        Map.of("first_failing_layer", first.get().table, "first_failing_check", check)));
            }
            return !allSeen
                    ? judged
                    : judged.explained(new Diagnosis(
                            Part.FACTS,
                            "no" + (failing.isEmpty() ? "" : " related") + " check is failing upstream in "
                                    + Words.list(layers, 3),
                            Map.of("first_failing_layer", outcome.watched().key())));
        });
    }

    /** {@code keysHold} says that the later layer has no duplicates, so those upstream added no rows to it. */
    private static boolean canCause(Failing upstream, TableOutcome.ResultRow downstream, boolean keysHold) {
        Verdict cause = upstream.verdict;
        Verdict effect = downstream.verdict();
        Symptom from = upstream.check.check().symptom(cause);
        Symptom to = downstream.check().check().symptom(effect);
        boolean sameDay =
                cause.day() == null || effect.day() == null || cause.day().equals(effect.day());
        boolean sameValues = from != Symptom.WRONG_VALUES
                || ((cause.column() != null && effect.column() != null)
                        ? cause.column().equalsIgnoreCase(effect.column())
                        : upstream.check.name().equals(downstream.check().name()));
        return sameDay
                && sameValues
                && from.canCause(to)
                && !(keysHold && from == Symptom.DUPLICATES && to == Symptom.MORE_ROWS);
    }

    private Stream<Failing> failing(String key) {
        Map<String, CheckState> own = states.apply(key);
        return config.table(key).checks().stream()
                .flatMap(check -> Stream.ofNullable(own.get(check.name()))
                        .flatMap(state -> state.failing().stream())
                        .filter(verdict -> verdict.severityOr(check.severity()) != Severity.INFO)
                        .map(verdict -> new Failing(key, check, verdict)));
    }
}
