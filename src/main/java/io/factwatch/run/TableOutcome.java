package io.factwatch.run;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.Verdict;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.diagnosis.Diagnosis;
import io.factwatch.discovery.FittedTable;
import io.factwatch.grain.Suspects;
import io.factwatch.lifecycle.CheckState;
import io.factwatch.lifecycle.Settled;
import io.factwatch.store.KeySample;
import io.factwatch.store.MetricRow;
import io.factwatch.store.Result;
import io.factwatch.store.StateUpdate;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that judging one table has produced and that is not yet stored. */
record TableOutcome(
        WatchedTable watched,
        PinnedTable table,
        StateUpdate update,
        List<ResultRow> judged,
        List<KeySample> samples,
        Map<String, CheckState> states,
        boolean partlyProven) {

    /**
     * A row to store.
     *
     * @param suspects the duplicates that a failure rests on
     * @param passedAt the last version on which its check found nothing
     */
    record ResultRow(
            ConfiguredCheck check,
            Verdict verdict,
            MetricRow row,
            Settled.Role role,
            @Nullable Suspects suspects,
            @Nullable Long passedAt) {
        Result result() {
            return row.result();
        }

        ResultRow explained(Diagnosis diagnosis) {
            return new ResultRow(
                    check,
                    verdict,
                    row.with(result().reworded(diagnosis::addTo, diagnosis.details())),
                    role,
                    suspects,
                    passedAt);
        }
    }

    TableOutcome with(UnaryOperator<ResultRow> change) {
        return new TableOutcome(
                watched, table, update, judged.stream().map(change).toList(), samples, states, partlyProven);
    }

    /** With what its table's guesses add to the results and to the state. */
    TableOutcome of(FittedTable fit) {
        List<ResultRow> rows = judged.stream()
                .map(each -> new ResultRow(
                        each.check,
                        each.verdict,
                        each.row.with(fit.explain(each.result(), each.check)),
                        each.role,
                        each.suspects,
                        each.passedAt))
                .toList();
        return new TableOutcome(watched, table, update.and(fit.document()), rows, samples, states, partlyProven);
    }

    Stream<Result> results(Settled.Role role) {
        return judged.stream().filter(each -> each.role == role).map(ResultRow::result);
    }
}
