package io.factwatch.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.factwatch.common.Sql;
import io.factwatch.common.Templates;
import io.factwatch.common.Times;
import io.factwatch.common.Words;
import io.factwatch.distribution.Histogram;
import io.factwatch.distribution.Packing;
import io.factwatch.distribution.Summary;
import io.factwatch.measure.Scope;
import io.factwatch.measure.StoredSummaries;
import io.factwatch.store.StoredFailure;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Finds what there is to show for failures of distribution, restatement and reconcile, in what is stored anyway. */
final class Exhibits {
    private static final int USUAL_DAYS = 28;
    private static final int MOST_CHANGES = 20;

    private final Map<String, TableState> states;
    private final Map<String, List<Row>> restated;
    private final Set<String> unrepaired = new HashSet<>();
    private final Map<List<String>, Set<LocalDate>> failedDays = new HashMap<>();

    private Exhibits(Map<String, TableState> states, Map<String, List<Row>> restated) {
        this.states = states;
        this.restated = restated;
    }

    /** Only what a failure's own row holds. */
    static Exhibits withoutStore() {
        return new Exhibits(Map.of(), Map.of());
    }

    static Exhibits read(
            SparkSession spark, String metrics, Map<String, TableState> states, List<StoredFailure> failures) {
        Map<String, String> restatements = new TreeMap<>();
        for (StoredFailure failure : failures) {
            if (failure.type().equals("restatement")
                    && failure.openedAt() != null
                    && failure.runAt() != null
                    && !failure.days().isEmpty()) {
                List<LocalDate> days = failure.days();
                restatements.putIfAbsent(
                        failure.id(),
                        "(" + Sql.literal(failure.id()) + ", " + Sql.literal(failure.table()) + ", "
                                + days.get(0).toEpochDay() + ", "
                                + days.get(days.size() - 1).toEpochDay() + ", " + Times.micros(failure.openedAt())
                                + "L, " + Times.micros(failure.runAt()) + "L)");
            }
        }
        List<Row> changes = restatements.isEmpty()
                ? List.of()
                : spark.sql(Templates.fill(
                                Exhibits.class,
                                "restated.sql",
                                Map.of(
                                        "metrics",
                                        metrics,
                                        "restatements",
                                        String.join(", ", restatements.values()),
                                        "most",
                                        String.valueOf(MOST_CHANGES))))
                        .collectAsList();
        Exhibits exhibits = new Exhibits(states, changes.stream().collect(groupingBy(row -> row.getString(0))));
        failures.forEach(failure -> exhibits.failedDays
                .computeIfAbsent(series(failure), unused -> new HashSet<>())
                .addAll(failure.days()));
        exhibits.findUnrepaired(
                spark,
                metrics,
                failures.stream()
                        .filter(failure -> failure.type().equals("distribution"))
                        .toList());
        return exhibits;
    }

    /** A day whose last result is no failure has other values by now, or was accepted. */
    private void findUnrepaired(SparkSession spark, String metrics, List<StoredFailure> failures) {
        if (!failures.isEmpty()) {
            Set<List<Object>> standing = spark
                    .sql(Templates.fill(Exhibits.class, "unrepaired.sql", Map.of("metrics", metrics)))
                    .collectAsList()
                    .stream()
                    .map(row -> List.<Object>of(
                            List.of(row.getString(0), row.getString(1), row.getString(2) + "|" + row.getString(3)),
                            List.of(LocalDate.ofEpochDay(row.getInt(4)))))
                    .collect(Collectors.toSet());
            failures.stream()
                    .filter(failure -> standing.contains(List.of(series(failure), failure.days())))
                    .map(StoredFailure::id)
                    .forEach(unrepaired::add);
        }
    }

    Optional<Exhibit> of(StoredFailure failure) {
        return switch (failure.type()) {
            case "distribution" -> distribution(failure);
            case "restatement" ->
                Optional.ofNullable(restated.get(failure.id())).map(Exhibits::restatement);
            case "reconcile" ->
                Optional.ofNullable(failure.details().get("by_day"))
                        .map(days ->
                                Exhibit.ofDifferences(failure.details().getOrDefault("source", "the source"), days));
            default -> Optional.empty();
        };
    }

    private Optional<Exhibit> distribution(StoredFailure failure) {
        LocalDate day = failure.day();
        if (day == null || failure.observed() == null || failure.expected() == null) {
            return Optional.empty();
        }
        NavigableMap<LocalDate, Summary> days = summaries(failure);
        Summary today = days.get(day);
        Set<LocalDate> failed = failedDays.getOrDefault(series(failure), Set.of());
        List<Summary> usual = days.headMap(day, false).descendingMap().entrySet().stream()
                .filter(each ->
                        !failed.contains(each.getKey()) && each.getValue().values() > 0)
                .map(Map.Entry::getValue)
                .limit(USUAL_DAYS)
                .toList();
        // The summaries are of the table as it is. A day that was repaired or has aged out has only the figure that
        // failed.
        return Optional.of(
                today != null && !usual.isEmpty() && unrepaired.contains(failure.id())
                        ? Exhibit.ofShares(
                                failure.column() + " against " + Words.count(usual.size(), "earlier day"),
                                day,
                                Histogram.of(today, usual))
                        : Exhibit.ofShares(
                                failure.column() + " when it failed",
                                day,
                                List.of(new Histogram.Bar(
                                        "as described above", failure.expected(), failure.observed()))));
    }

    private NavigableMap<LocalDate, Summary> summaries(StoredFailure failure) {
        String column = String.valueOf(failure.column()).replace("`", "");
        return Optional.ofNullable(states.get(failure.table()))
                .flatMap(state -> state.get(TableState.Kind.SUMMARIES, failure.check(), StoredSummaries.class))
                .stream()
                .flatMap(stored -> stored.packed().entrySet().stream())
                .filter(segment -> Objects.equals(Scope.label(segment.getKey()), failure.segment()))
                .flatMap(segment -> segment.getValue().entrySet().stream())
                .filter(each -> each.getKey().replace("`", "").equalsIgnoreCase(column))
                .findFirst()
                .map(each -> Packing.unpack(each.getValue()))
                .orElseGet(TreeMap::new);
    }

    private static List<String> series(StoredFailure failure) {
        return List.of(failure.table(), failure.check(), failure.column() + "|" + failure.segment());
    }

    private static Exhibit restatement(List<Row> changes) {
        long all = changes.get(0).getLong(7);
        return new Exhibit(
                "What changed"
                        + (all > changes.size()
                                ? ": the largest " + changes.size() + " of " + Words.number((double) all) + " changes"
                                : ""),
                List.of("Day of the data", "Metric", "Before", "After"),
                changes.stream()
                        .map(row -> {
                            Function<Double, String> figure =
                                    row.getString(2).equals("null-share") ? Words::percent : Words::number;
                            String metric = Stream.of(row.getString(3), row.getString(4))
                                    .filter(Objects::nonNull)
                                    .collect(joining(" · "));
                            return new Exhibit.Line(
                                    LocalDate.ofEpochDay(row.getInt(1)).toString(),
                                    Stream.of(metric, figure.apply(row.getDouble(5)), figure.apply(row.getDouble(6)))
                                            .map(Exhibit.Cell::new)
                                            .toList());
                        })
                        .toList());
    }
}
