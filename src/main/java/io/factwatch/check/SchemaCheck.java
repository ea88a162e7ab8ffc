package io.factwatch.check;

import io.factwatch.common.Json;
import io.factwatch.common.Location;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Added, dropped and retyped columns, against the last accepted schema or another table's. */
final class SchemaCheck implements Check {
    private enum Added {
        INFO,
        FAIL
    }

    /**
     * The schema that counts as right.
     *
     * @param acceptance the acceptance that it was last taken from
     * @param addedSince when columns that are only reported were first seen
     */
    record Memory(
            Outline accepted,
            @Nullable String acceptance,
            @Nullable Instant addedSince) {}

    /** An added column becomes part of the schema after this long, so that taking it back soon is no incident. */
    private static final Duration PROBATION = Duration.ofDays(7);

    private static final int MOST_CHANGES_NAMED = 10;

    private final TableConfig table;
    private final @Nullable Location reference;
    private final Added added;

    SchemaCheck(TableConfig table, CheckConfig config) {
        this.table = table;
        reference = config.settings().location("reference").orElse(null);
        added = config.settings().choice("added", Added.class).orElse(Added.INFO);
        if (config.where() != null) {
            config.settings().problem("where", "a schema has no rows to filter.");
        }
    }

    @Override
    public void verify(Target target) {
        if (reference != null) {
            target.open(reference);
        }
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        Outline current = Outline.of(evidence.table().schema());
        Outline.Difference difference = current.since(
                reference != null ? Outline.of(evidence.open(reference).schema()) : accepted(evidence, current));
        String against = reference != null ? "that of " + reference : "the accepted one";
        List<String> changes = Stream.of(difference.changed(), difference.dropped(), difference.added())
                .flatMap(List::stream)
                .toList();
        String message = changes.isEmpty()
                ? "The schema of " + table.key() + " matches " + against
                : "The schema of " + table.key() + " differs from " + against + ": "
                        + Words.list(changes, MOST_CHANGES_NAMED);
        return List.of(Verdict.of(changes.isEmpty() ? Status.PASS : Status.FAIL, message)
                .offenders(changes.size())
                .informational(!changes.isEmpty() && difference.onlyAdds() && added == Added.INFO)
                .detail("added", difference.added().size())
                .detail("dropped", difference.dropped().size())
                .detail("changed", difference.changed().size())
                .detail(Verdict.STATE, changes.isEmpty() ? null : Json.digest(changes))
                .detail("read", "the schema")
                .build());
    }

    private Outline accepted(Evidence evidence, Outline current) {
        Memory memory = evidence.recall(Memory.class).orElse(new Memory(current, null, null));
        Optional<Evidence.Accepted<Outline>> acceptance = evidence.accepted(Outline.class);
        if (acceptance.isPresent() && !acceptance.get().id().equals(memory.acceptance())) {
            memory = new Memory(acceptance.get().state(), acceptance.get().id(), null);
        }
        Outline.Difference difference = current.since(memory.accepted());
        boolean onProbation = difference.size() > 0 && difference.onlyAdds() && added == Added.INFO;
        Instant since = onProbation ? Objects.requireNonNullElse(memory.addedSince(), evidence.now()) : null;
        boolean adopted = since != null && !since.plus(PROBATION).isAfter(evidence.now());
        memory = new Memory(adopted ? current : memory.accepted(), memory.acceptance(), adopted ? null : since);
        evidence.remember(memory);
        if (difference.size() > 0) {
            evidence.offer(current, true);
        }
        return memory.accepted();
    }
}
