package io.factwatch.job;

import io.factwatch.check.Verdict;
import io.factwatch.check.WatchedTable;
import io.factwatch.diagnosis.Diagnosis;
import io.factwatch.diagnosis.DuplicateDiagnosis;
import io.factwatch.grain.Suspects;
import io.factwatch.store.MetricRow;
import io.factwatch.store.Result;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds the likely cause to each of a table's failures that rests on duplicates. */
record Diagnoser(TableOutcome outcome, Consumer<String> progress) {
    /** A failure, and the duplicates that it rests on. */
    private record Case(
            TableOutcome.Judged failure,
            Suspects suspects,
            @Nullable Long cleanVersion) {}

    boolean hasWork() {
        return !cases().isEmpty();
    }

    /** Hands over each row as soon as it is explained, so that a later fault loses none. */
    void explain(Consumer<MetricRow> explained) {
        for (Case each : cases()) {
            each.failure.explain(diagnose(each.suspects, each.cleanVersion));
            explained.accept(each.failure.row());
        }
    }

    private List<Case> cases() {
        if (!outcome.watched().config().policy().diagnose()) {
            return List.of();
        }
        return outcome.checks().stream()
                .flatMap(check -> check.judged().stream()
                        .flatMap(judged -> check.suspects().stream()
                                .filter(suspects -> isAbout(judged.result(), suspects))
                                .limit(1)
                                .map(suspects -> new Case(judged, suspects, check.passedAt()))))
                .toList();
    }

    private Diagnosis diagnose(Suspects suspects, @Nullable Long cleanVersion) {
        WatchedTable watched = outcome.watched();
        progress.accept("Looking for the cause of the duplicates in " + watched.key());
        List<String> sums = watched.checks().stream()
                .flatMap(check -> check.check().summedColumn().stream())
                .distinct()
                .toList();
        PinnedTable table = outcome.table();
        return new DuplicateDiagnosis(
                        table.table(),
                        table.usableDay().orElse(null),
                        watched.config().loadedAt(),
                        sums)
                .of(suspects, cleanVersion);
    }

    private static boolean isAbout(Result result, Suspects suspects) {
        return result.alerts()
                && Objects.equals(suspects.day(), result.day())
                && (result.day() != null
                        || suspects.key().text().equals(result.details().get(Verdict.KEY)));
    }
}
