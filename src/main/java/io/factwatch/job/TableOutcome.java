package io.factwatch.job;

import io.factwatch.check.WatchedTable;
import io.factwatch.diagnosis.Diagnosis;
import io.factwatch.grain.Suspects;
import io.factwatch.store.KeySample;
import io.factwatch.store.MetricRow;
import io.factwatch.store.Result;
import io.factwatch.store.Sequence;
import io.factwatch.store.TableState;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that judging one table has produced and that is not yet stored. */
record TableOutcome(
        WatchedTable watched, PinnedTable table, TableState state, Sequence sequence, List<CheckOutcome> checks) {
    /** The part of one check. {@code passedAt} is the last version on which it found nothing. */
    record CheckOutcome(
            List<Judged> judged,
            List<KeySample> samples,
            List<Suspects> suspects,
            @Nullable Long passedAt) {}

    /** A row to store. Diagnosis may add to it. */
    static final class Judged {
        private final Settlement.Role role;
        private MetricRow row;

        Judged(MetricRow row, Settlement.Role role) {
            this.row = row;
            this.role = role;
        }

        MetricRow row() {
            return row;
        }

        Result result() {
            return row.result();
        }

        Settlement.Role role() {
            return role;
        }

        void explain(Diagnosis diagnosis) {
            row = row.with(result().adding(diagnosis.clause(), diagnosis.details()));
        }
    }

    Stream<Judged> judged() {
        return checks.stream().flatMap(check -> check.judged.stream());
    }

    Stream<Result> results(Settlement.Role role) {
        return judged().filter(each -> each.role == role).map(Judged::result);
    }
}
