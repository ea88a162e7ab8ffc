package io.factwatch.run;

import io.factwatch.common.Attempt;
import io.factwatch.lifecycle.Execution;
import io.factwatch.store.Store;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The store step: writes the outcomes of some tables in few commits, and then diagnoses their duplicates. */
record OutcomeWriter(Store store, Execution run, Consumer<String> progress) {

    /** The outcomes with their diagnoses, and what could not be stored. */
    record Written(List<TableOutcome> outcomes, List<String> problems) {}

    Written write(List<TableOutcome> outcomes) {
        SampleKeeper samples = new SampleKeeper(store, run.now());
        Optional<String> notAdded = Attempt.failureOf(() -> samples.add(outcomes));
        Optional<String> notExpired = notAdded.or(() -> Attempt.failureOf(() -> samples.expire(outcomes)));
        progress.accept("Storing results");
        Optional<String> notStored = Attempt.failureOf(() -> store.commit(
                outcomes.stream()
                        .flatMap(outcome -> outcome.judged().stream())
                        .map(TableOutcome.ResultRow::row)
                        .toList(),
                outcomes.stream()
                        .map(outcome -> outcome.update().and(samples.document(outcome, notExpired.isEmpty())))
                        .toList()));
        List<Diagnoser> diagnosers = outcomes.stream()
                .map(outcome -> new Diagnoser(outcome, progress))
                .toList();
        boolean amends = notStored.isEmpty() && diagnosers.stream().anyMatch(Diagnoser::hasWork);
        if (amends) {
            store.prepareToAmend();
        }
        List<TableOutcome> explained =
                diagnosers.stream().map(Diagnoser::explained).toList();
        if (amends) {
            bestEffort(
                    "store the diagnosis",
                    () -> store.amend(explained.stream()
                            .flatMap(outcome ->
                                    outcome.judged().stream().filter(new Diagnoser(outcome, progress)::isCase))
                            .map(TableOutcome.ResultRow::row)
                            .toList()));
        }
        return new Written(
                explained,
                Stream.concat(notExpired.stream(), notStored.stream()).toList());
    }

    /** For work that no verdict depends on, and that the next run tries again. */
    void bestEffort(String what, Runnable work) {
        Attempt.failureOf(work).ifPresent(cause -> progress.accept("Could not " + what + ": " + cause));
    }
}
