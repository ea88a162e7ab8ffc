package io.factwatch.job;

import static java.util.stream.Collectors.toSet;

import io.factwatch.baseline.Context;
import io.factwatch.baseline.QuietDays;
import io.factwatch.check.Days;
import io.factwatch.check.Evidence;
import io.factwatch.check.Verdict;
import io.factwatch.common.Json;
import io.factwatch.common.Location;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Changes;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.Duplicates;
import io.factwatch.grain.Key;
import io.factwatch.grain.Proof;
import io.factwatch.grain.Suspects;
import io.factwatch.measure.DayColumn;
import io.factwatch.measure.DistinctKeys;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** What one check is shown while it judges, and what it hands back besides verdicts. */
final class CheckEvidence implements Evidence {
    /** Duplicates that were found on a key. */
    record Found(Key key, Duplicates duplicates) {}

    private final PinnedTable table;
    private final Execution run;
    private final SharedScan scan;
    private final Proofs proofs;
    private final Ledger ledger;
    private final List<Acceptance> acceptances;
    private final Days days;
    private final Map<Verdict.Subject, Set<LocalDate>> failed;
    private final List<Found> found = new ArrayList<>();
    private final List<Suspects> suspects = new ArrayList<>();
    private @Nullable String memory;
    private @Nullable String offered;

    CheckEvidence(
            PinnedTable table,
            Execution run,
            SharedScan scan,
            Proofs proofs,
            Ledger ledger,
            List<Acceptance> acceptances,
            Days days) {
        this.table = table;
        this.run = run;
        this.scan = scan;
        this.proofs = proofs;
        this.ledger = ledger;
        this.acceptances = acceptances;
        this.days = days;
        this.failed = ledger.failedBySeries();
        this.memory = ledger.memory();
    }

    @Nullable
    String memory() {
        return memory;
    }

    @Nullable
    String offered() {
        return offered;
    }

    List<Found> found() {
        return found;
    }

    List<Suspects> suspects() {
        return suspects;
    }

    @Override
    public Snapshot table() {
        return table.table();
    }

    @Override
    public Optional<DayColumn> day() {
        return table.day();
    }

    @Override
    public boolean isMeasuredByDay() {
        return table.isMeasuredByDay();
    }

    @Override
    public Snapshot open(Location location) {
        return table.open(location);
    }

    @Override
    public Instant now() {
        return run.now();
    }

    @Override
    public Days days() {
        return days;
    }

    @Override
    public History history() {
        return scan.measured().history();
    }

    @Override
    public boolean isMeasured(List<Measure> measures) {
        return measures.stream().noneMatch(scan.measured().failures()::containsKey);
    }

    @Override
    public boolean hasAllDays() {
        return scan.hasAllDays();
    }

    @Override
    public boolean lacksResults(List<Measure> measures) {
        return run.kind() == JobKind.RUN
                && (ledger.judgedThrough() == null
                        || measures.stream().anyMatch(scan.measured().fresh()::contains));
    }

    @Override
    public Context context(@Nullable String column, @Nullable String segment, int comparisons) {
        Set<LocalDate> accepted = acceptances.stream()
                .flatMap(each -> each.daysOf(column, segment))
                .collect(toSet());
        Set<LocalDate> unaccepted =
                new HashSet<>(failed.getOrDefault(new Verdict.Subject(column, segment, null), Set.of()));
        unaccepted.removeAll(accepted);
        // Days that are judged again get their verdict from this run.
        unaccepted.removeAll(days.judged());
        LocalDate levelFrom = acceptances.stream()
                .filter(each -> each.concerns(column, segment))
                .map(Acceptance::levelFrom)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
        return new Context(quietDays(), unaccepted, accepted, levelFrom, days.judged(), comparisons);
    }

    @Override
    public QuietDays quietDays() {
        return table.quietDays();
    }

    @Override
    public <T> Optional<T> recall(Class<T> type) {
        return Optional.ofNullable(ledger.memory()).map(json -> Json.read(json, type));
    }

    @Override
    public void remember(Object kept) {
        memory = Json.write(kept);
    }

    @Override
    public void offer(Object state, boolean complete) {
        offered = complete ? Json.write(state) : null;
    }

    @Override
    public <T> Optional<Accepted<T>> accepted(Class<T> type) {
        return acceptances.stream()
                .filter(each -> each.offered() != null)
                .reduce((older, newer) -> newer)
                .map(each -> new Accepted<>(
                        each.id(), each.note(), Json.read(Objects.requireNonNull(each.offered()), type)));
    }

    @Override
    public Proof prove(Key key, @Nullable String where) {
        boolean failing = ledger.open().stream()
                .anyMatch(open -> key.text().equals(open.verdict().details().get(Verdict.KEY)));
        Proof proof = proofs.prove(key, where, failing);
        found.add(new Found(key, proof.duplicates()));
        return proof;
    }

    @Override
    public void suspect(Suspects duplicated) {
        suspects.add(duplicated);
    }

    @Override
    public void countDistinct(DistinctKeys counts, Key key, Set<LocalDate> lastDays) {
        counts.count(table().rows(), day().orElse(null), key.fields(), lastDays);
    }

    @Override
    public Optional<String> narrowedTo() {
        return Optional.ofNullable(run.slice());
    }

    @Override
    public Dataset<Row> rowsAddedSince(@Nullable Bookmark bookmark) {
        return table.changesSince(bookmark, List.of()) instanceof Changes.Known known
                ? table().rows().where(known.added().condition())
                : table().rows();
    }

    @Override
    public List<Row> collect(Dataset<Row> query) {
        return query.collectAsList();
    }
}
