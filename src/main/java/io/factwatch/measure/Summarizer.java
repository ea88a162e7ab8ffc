package io.factwatch.measure;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.delta.Snapshot;
import io.factwatch.distribution.Packing;
import io.factwatch.distribution.Summary;
import io.factwatch.distribution.SummaryChange;
import io.factwatch.distribution.SummaryScan;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Brings one check's summaries up to the pinned version. It goes by the changed days that the shared scan found. */
public record Summarizer(Snapshot table, DayColumn day, Measured measured, SummaryRequest request, SummaryDays days) {

    /** A day's sample holds about two of this share of its rows, which no verdict turns on. */
    private static final double UNSEEN_SHARE = 1.0 / 4_000;

    /** {@code departed} gives the days that failed or were accepted, for a column and a segment. */
    public Summarized update(@Nullable StoredSummaries found, BiFunction<Field, String, Set<LocalDate>> departed) {
        String definition = Json.digest(day.definition(), request.scope().definition());
        StoredSummaries stored = found != null && found.definition().equals(definition)
                ? found
                : new StoredSummaries(definition, null, Set.of(), Set.of(), Map.of(), Map.of());
        Set<LocalDate> stale = stale(stored);
        Map<LocalDate, Long> drift = drift(stored);
        stale.removeAll(drift.keySet());
        NavigableSet<LocalDate> read = daysToRead(stored, stale);
        drift.keySet().removeAll(read);
        List<LocalDate> skipped = stale.stream()
                .filter(each ->
                        !read.contains(each) && measured.history().rows().on(each) > 0)
                .toList();
        SummaryScan.Result scanned = read.isEmpty() ? new SummaryScan.Result(Map.of(), Map.of()) : scan(read);
        Map<String, Map<LocalDate, Map<Field, Summary>>> taken = new HashMap<>();
        scanned.summaries()
                .forEach((slice, summaries) -> taken.computeIfAbsent(
                                Scope.segment(slice.segment()), unused -> new HashMap<>())
                        .put(LocalDate.ofEpochDay(slice.day()), summaries));

        Set<String> segments = new TreeSet<>(stored.packed().keySet());
        segments.addAll(taken.keySet());
        NavigableSet<LocalDate> summarized = new TreeSet<>(stored.days());
        summarized.addAll(read);
        NavigableSet<LocalDate> recent = days.toKeep(summarized, Set.of());
        NavigableSet<LocalDate> kept = new TreeSet<>(recent);
        List<Summarized.Series> series = new ArrayList<>();
        Map<String, Map<String, byte[]>> packed = new TreeMap<>();
        for (String segment : segments) {
            for (Field field : request.fields()) {
                byte[] bytes = stored.packed().getOrDefault(segment, Map.of()).get(field.definition());
                NavigableMap<LocalDate, Summary> before = bytes == null ? new TreeMap<>() : Packing.unpack(bytes);
                NavigableMap<LocalDate, Summary> now = scanned.failures().containsKey(field)
                        ? new TreeMap<>(before)
                        : replaced(before, read, taken.getOrDefault(segment, Map.of()), field);
                // Changed days beyond the budget keep their summaries, unless those are likely to be wrong now.
                if (!skipped.isEmpty() && wasRewritten(before, now, read)) {
                    skipped.forEach(now::remove);
                }
                now.keySet().retainAll(days.toKeep(now.navigableKeySet(), departed.apply(field, segment)));
                // A segment is let go once it has had no rows for as long as days are kept.
                if (now.keySet().stream()
                        .anyMatch(each -> recent.contains(each) || days.open().contains(each))) {
                    series.add(new Summarized.Series(field, segment, now, before));
                    packed.computeIfAbsent(segment, unused -> new TreeMap<>())
                            .put(field.definition(), bytes != null && now.equals(before) ? bytes : Packing.pack(now));
                    kept.addAll(now.keySet());
                }
            }
        }
        Set<String> columns = request.fields().stream()
                .filter(field -> !scanned.failures().containsKey(field))
                .map(Summarizer::columnId)
                .collect(toCollection(TreeSet::new));
        return new Summarized(
                series,
                scanned.failures(),
                read.isEmpty()
                        ? "nothing, because no day that it keeps has changed"
                        : "the values of " + Words.count(read.size(), "day"),
                new StoredSummaries(definition, measured.history().bookmark(), kept, columns, packed, drift));
    }

    private NavigableSet<LocalDate> daysToRead(StoredSummaries stored, Set<LocalDate> stale) {
        History history = measured.history();
        LocalDate start = Objects.requireNonNullElse(history.start(), days.newest());
        NavigableSet<LocalDate> available = history.rows().days().stream()
                .filter(each -> Days.isInCalendar(each)
                        && (!each.isBefore(start)
                                || each.equals(days.newest())
                                || days.open().contains(each)))
                .collect(toCollection(TreeSet::new));
        boolean hasAllColumns =
                request.fields().stream().map(Summarizer::columnId).allMatch(stored.columns()::contains);
        return days.toRead(
                available,
                hasAllColumns ? stored.days() : Set.of(),
                stale,
                history.rows(),
                request.fields().size());
    }

    /** The changed days are those since the shared scan's last version, which a failed run may have missed. */
    private boolean isInStep(StoredSummaries stored) {
        return stored.bookmark() != null
                && stored.bookmark().equals(measured.before().bookmark())
                && !Sql.isUnstable(request.scope().where());
    }

    /** The summarized days on which, in all runs since, too few rows are known to have changed for a sample to show it. */
    private Map<LocalDate, Long> drift(StoredSummaries stored) {
        Map<LocalDate, Long> drift = new TreeMap<>();
        if (isInStep(stored) && request.scope().equals(Scope.ALL)) {
            drift.putAll(stored.drift());
            measured.adjustedRows().forEach((each, rows) -> drift.merge(each, rows, Long::sum));
            drift.entrySet()
                    .removeIf(each -> !stored.days().contains(each.getKey())
                            || (measured.reread().contains(each.getKey())
                                    && (!measured.adjustedRows().containsKey(each.getKey())
                                            || days.open().contains(each.getKey())
                                            || each.getValue()
                                                    > UNSEEN_SHARE
                                                            * measured.history()
                                                                    .rows()
                                                                    .on(each.getKey()))));
        }
        return drift;
    }

    private Set<LocalDate> stale(StoredSummaries stored) {
        Set<LocalDate> stale = new TreeSet<>(stored.days());
        if (isInStep(stored)) {
            stale.retainAll(measured.reread());
        }
        return stale;
    }

    /** Whether the oldest day that was read again has other values now. */
    private static boolean wasRewritten(
            NavigableMap<LocalDate, Summary> before,
            NavigableMap<LocalDate, Summary> now,
            NavigableSet<LocalDate> read) {
        return read.stream()
                .filter(each -> before.containsKey(each) && now.containsKey(each))
                .findFirst()
                .flatMap(oldest -> SummaryChange.between(
                        Objects.requireNonNull(before.get(oldest)), Objects.requireNonNull(now.get(oldest)), 1))
                .isPresent();
    }

    /** A retyped column starts afresh. */
    private static String columnId(Field field) {
        return field.definition() + " " + field.kind();
    }

    private SummaryScan.Result scan(NavigableSet<LocalDate> read) {
        Scope scope = request.scope();
        SummaryScan scan = new SummaryScan(
                day.number(),
                scope.by().stream().map(Scope.Split::column).toList(),
                request.fields(),
                request.key(),
                request.zone());
        boolean plain = !Sql.isUnstable(day.expression()) && !Sql.isUnstable(scope.where());
        Function<Dataset<Row>, SummaryScan.Result> pass = all -> {
            Dataset<Row> rows = all.where(day.select(Days.numbers(read)));
            return scope.equals(Scope.ALL)
                    ? scan.run(rows, read.stream().collect(toMap(Days::number, each ->
                            (long) measured.history().rows().on(each))))
                    : scan.run(rows.where(scope.filter()));
        };
        return plain ? table.inLaterPass(pass) : pass.apply(table.rows());
    }

    private static NavigableMap<LocalDate, Summary> replaced(
            NavigableMap<LocalDate, Summary> before,
            Set<LocalDate> read,
            Map<LocalDate, Map<Field, Summary>> taken,
            Field field) {
        NavigableMap<LocalDate, Summary> now = new TreeMap<>(before);
        now.keySet().removeAll(read);
        taken.forEach((each, summaries) -> {
            Summary summary = Objects.requireNonNull(summaries.get(field));
            now.values().removeIf(other -> other.type() != summary.type());
            now.put(each, summary);
        });
        return now;
    }
}
