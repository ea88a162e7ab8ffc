package io.factwatch.run;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.common.Attempt;
import io.factwatch.discovery.Discovery;
import io.factwatch.discovery.Roster;
import io.factwatch.discovery.SchemaResults;
import io.factwatch.job.RunSummary;
import io.factwatch.lifecycle.Execution;
import io.factwatch.store.Store;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Carries out a run or a scan from its listing of the schemas to their own results. {@link Runner} judges the tables in between. */
public record SchemaRunner(SparkSession spark, ResolvedConfig config, Execution run, Consumer<String> progress) {
    public RunSummary run(List<String> asked) {
        if (config.schemas().stream()
                .noneMatch(schema -> asked.isEmpty() || asked.stream().anyMatch(schema::covers))) {
            return new Runner(spark, config, run, progress).run(asked);
        }
        progress.accept("Looking for tables");
        Discovery discovery = new Discovery(spark, config);
        List<Roster> whole = discovery.rosters(asked);
        List<Roster> all =
                Stream.concat(whole.stream(), discovery.named(asked).stream()).toList();
        Store store = new Store(spark, config.store());
        store.create();
        store.commit(List.of(), all.stream().map(Roster::arrivals).toList());

        ResolvedConfig found = config.with(
                all.stream().flatMap(roster -> roster.tables().stream()).toList());
        List<String> keys = discovery.keys(asked, all);
        RunSummary tables = keys.isEmpty()
                ? new RunSummary(run.runId(), List.of(), List.of(), List.of())
                : new Runner(spark, found, run, progress).run(keys);

        SchemaResults own = new SchemaResults(store, run);
        Optional<String> notStored = Attempt.failureOf(() -> {
            whole.forEach(roster -> own.add(roster, tables.problems().isEmpty()));
            own.commit();
        });
        return new RunSummary(
                run.runId(),
                Stream.concat(tables.results().stream(), own.results().stream()).toList(),
                tables.stillOpen(),
                Stream.concat(tables.problems().stream(), notStored.stream())
                        .distinct()
                        .toList());
    }
}
