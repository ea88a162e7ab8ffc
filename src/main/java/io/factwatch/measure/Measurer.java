package io.factwatch.measure;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Attempt;
import io.factwatch.common.Errors;
import io.factwatch.common.Json;
import io.factwatch.common.Parallel;
import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.ChangeFeed;
import io.factwatch.delta.Changes;
import io.factwatch.delta.Snapshot;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Brings a table's history up to its pinned version, reading only the days that changed. */
public final class Measurer {
    /**
     * The days that bound the work.
     *
     * @param today the day that a table without a day column is measured under
     * @param judged the oldest day that is judged as the newest complete one
     * @param readFrom the first day that a first run reads
     * @param retained the oldest day that the table is meant to keep
     */
    public record Calendar(
            LocalDate today,
            LocalDate judged,
            @Nullable LocalDate readFrom,
            @Nullable LocalDate retained) {}

    /** Rows to measure, with the number of each one's day. Their figures replace those of the {@code covered} days. */
    private record Read(Dataset<Row> rows, Column day, IntPredicate covered, boolean large) {}

    /** Up to this size, one task has measured a load before a shuffle would have been planned. */
    private static final long ONE_TASK_ROWS = 600_000;

    private static final int ONE_TASK_FILES = 4;

    private final Snapshot table;
    private final @Nullable DayColumn day;
    private final Calendar calendar;
    private final String sessionZone;
    private final History before;
    private final @Nullable LocalDate readFrom;
    private final Map<Measure, StoredMeasure> taken = new HashMap<>();
    /** Those whose figures came from the table's rows, or its statistics. */
    private final Set<Measure> scanned = new HashSet<>();

    private final Map<Measure, String> failures = new HashMap<>();
    private final Set<Measure> readWhole = new HashSet<>();
    private final Set<Integer> reread = new HashSet<>();
    private final Map<LocalDate, Long> adjustedRows = new HashMap<>();
    private final ZeroCounts zeroCounts;

    public Measurer(Snapshot table, @Nullable DayColumn day, Calendar calendar, @Nullable History stored) {
        this.table = table;
        this.day = day;
        this.calendar = calendar;
        this.sessionZone = table.rows().sparkSession().conf().get("spark.sql.session.timeZone");
        String definition = day == null ? "none" : day.definition();
        LocalDate wanted = calendar.readFrom();
        before = stored != null && stored.definition().equals(definition) ? stored : History.empty(definition, wanted);
        zeroCounts = new ZeroCounts(table, before);
        LocalDate reached = before.readFrom();
        readFrom = reached == null || wanted == null ? null : Days.earlier(reached, wanted);
    }

    /**
     * Each group holds the measures of one check; a group that cannot be measured does not stop the others.
     *
     * @param keepOthers whether measures that nobody asked for stay stored, since their check may be back tomorrow
     */
    public Measured update(
            Collection<List<Measure>> groups, boolean keepOthers, Function<@Nullable Bookmark, Changes> changesSince) {
        List<List<Measure>> all =
                Stream.concat(Stream.of(List.of(Measure.ROWS)), groups.stream()).toList();
        Set<Measure> wanted = measuresOf(all);
        String read =
                day == null ? measureToday(all, wanted, changesSince) : measureDays(day, all, wanted, changesSince);
        if (failures.containsKey(Measure.ROWS)) {
            return new Measured(before, before, Set.of(), Set.of(), Set.of(), failures, null, read);
        }
        Map<String, StoredMeasure> tracks = new TreeMap<>(before.tracks());
        if (!keepOthers) {
            tracks.keySet().retainAll(wanted.stream().map(Measure::id).collect(toSet()));
        }
        wanted.removeAll(failures.keySet());
        Map<String, String> current = new TreeMap<>();
        for (Measure measure : wanted) {
            StoredMeasure stored = taken.getOrDefault(measure, before.stored(measure));
            tracks.put(
                    measure.id(),
                    stored.sketches().isEmpty()
                            ? stored
                            : stored.withoutSketchesBefore(Days.number(calendar.judged()) - measure.sketchDays()));
            current.put(measure.id(), dependencies(measure));
        }
        DaySeries rows = Objects.requireNonNull(tracks.get(Measure.ROWS.id())).series(Scope.UNSPLIT);
        LocalDate start = TableStart.find(rows, calendar.today(), before.start(), calendar.retained());
        // Figures that an earlier clock filed before the newest ones must not vouch for those.
        boolean behind =
                day == null && !rows.values().isEmpty() && rows.values().lastKey() > Days.number(calendar.today());
        History updated = new History(
                before.definition(),
                behind ? null : table.bookmark(),
                readFrom,
                start == null || readFrom == null ? start : Days.later(start, readFrom),
                tracks,
                current);
        return new Measured(
                updated,
                before,
                wanted,
                readWhole,
                Days.dates(reread),
                failures,
                day == null ? calendar.today() : null,
                read,
                adjustedRows,
                Map.of());
    }

    private String measureToday(
            List<List<Measure>> groups, Set<Measure> wanted, Function<@Nullable Bookmark, Changes> changesSince) {
        int today = Days.number(calendar.today());
        IntPredicate covered = measured -> measured == today;
        NavigableMap<Integer, Double> counts = before.rows().values();
        boolean reusable = !counts.isEmpty()
                && counts.lastKey() <= today
                && wanted.stream().allMatch(measure -> measure.lookup() == null && isUsable(measure, new HashSet<>()));
        if (reusable
                && changesSince.apply(before.bookmark()) instanceof Changes.Known known
                && known.isEmpty()
                && (Objects.equals(table.version(), known.sinceVersion())
                        || table.count() == counts.lastEntry().getValue().longValue())) {
            wanted.forEach(measure -> taken.put(measure, before.stored(measure).repeating(counts.lastKey(), today)));
            return "nothing, because no rows changed since version " + known.sinceVersion();
        }
        scan(groups, new Read(table.rows(), lit(today), covered, table.isLarge()));
        return "the whole table, because it has no day to divide it by";
    }

    private String measureDays(
            DayColumn day,
            List<List<Measure>> groups,
            Set<Measure> wanted,
            Function<@Nullable Bookmark, Changes> changesSince) {

        String everything =
                readFrom == null ? "the whole table" : "the days from " + readFrom + " on (first-run-reads)";
        Changes changes = Sql.isUnstable(day.expression())
                ? new Changes.Unknown("its day depends on the clock or on another table")
                : Objects.equals(readFrom, before.readFrom())
                        ? changesSince.apply(before.bookmark())
                        : new Changes.Unknown("it now reads further back");
        if (!(changes instanceof Changes.Known known)) {
            scanWhole(groups, day);
            return everything + ", because " + ((Changes.Unknown) changes).reason();
        }
        NavigableSet<Integer> days = new TreeSet<>();
        Set<Measure> usable =
                wanted.stream().filter(measure -> isUsable(measure, days)).collect(toSet());
        if (!usable.contains(Measure.ROWS)) {
            usable.clear();
        }
        String read = usable.isEmpty() ? null : measureChanges(day, only(groups, usable::contains), known, days);
        if (read == null) {
            scanWhole(groups, day);
            return everything + ", because "
                    + (usable.isEmpty() ? "it had no history to go on from" : "its changed days could not be found");
        }
        if (usable.size() == wanted.size()) {
            return read;
        }
        scanWhole(only(groups, measure -> !usable.contains(measure)), day);
        return read + ", and " + everything + " for " + Words.count(wanted.size() - (long) usable.size(), "figure")
                + " that had no history to go on from";
    }

    /**
     * Measures the changed days, and those of {@code also}. Returns what was read, or null on a fault, which a whole scan
     * meets again and pins on the checks that it concerns.
     */
    private @Nullable String measureChanges(
            DayColumn day, List<List<Measure>> groups, Changes.Known known, NavigableSet<Integer> also) {
        String since = " since version " + known.sinceVersion();
        Optional<Adjustment> adjustment = adjust(day, groups, known);
        if (adjustment.isPresent()) {
            Adjustment done = adjustment.get();
            done.figures().forEach((measure, figures) -> store(measure, figures, done.changedRows()::containsKey));
            scanned.clear();
            reread.addAll(done.changedRows().keySet());
            done.changedRows().forEach((number, count) -> adjustedRows.put(LocalDate.ofEpochDay(number), count));
            NavigableSet<Integer> days = new TreeSet<>(also);
            done.unsettled().values().forEach(days::addAll);
            scanDays(
                    only(
                            groups,
                            measure -> done.unsettled().containsKey(measure)
                                    || (!also.isEmpty() && measure.lookup() != null)),
                    table.rows().where(day.select(days)),
                    day,
                    days);
            return "the rows that the change data feed shows on "
                    + Words.count(done.changedRows().size(), "day") + since;
        }
        Dataset<Row> rows = readFrom == null
                ? table.rows()
                : table.rows().where(watched(day).or(known.added().condition()));
        NavigableSet<Integer> days = Attempt.of(
                        () -> ChangedDays.find(rows, readFrom == null ? table : null, day, known, before.rows()))
                .value()
                .orElse(null);
        if (days == null) {
            return null;
        }
        days.addAll(also);
        // Days that had no rows hold only new ones, which lets Delta prune even where the day is an expression.
        boolean onlyNew = day.expression() != null && storedRows(days) == 0 && readFrom == null;
        Dataset<Row> selected =
                table.rows().where(onlyNew ? day.select(days).and(known.added().condition()) : day.select(days));
        boolean small = known.added().files() <= ONE_TASK_FILES
                && storedRows(days) + known.added().rows() <= ONE_TASK_ROWS;
        scanDays(groups, small ? selected.coalesce(1) : selected, day, days);
        return days.isEmpty()
                ? "nothing, because no rows changed" + since
                : "the " + Words.count(days.size(), "day") + " that changed" + since;
    }

    /** Empty unless there is a feed, it spares a large read, and its figures add up to the table's rows. */
    private Optional<Adjustment> adjust(DayColumn day, List<List<Measure>> groups, Changes.Known known) {
        ChangeFeed feed = known.feed();
        if (feed == null
                || readFrom != null
                || ChangedDays.reached(day, known)
                        .filter(days -> !table.isLarge(storedRows(days)))
                        .isPresent()) {
            return Optional.empty();
        }
        Parallel.headStart(table::count);
        return Attempt.of(() ->
                        Adjustment.of(feed, measuresOf(groups), before, day.number(), Days.number(calendar.judged())))
                .value()
                .filter(adjusted -> adjusted.total(before) == table.count());
    }

    private long storedRows(Collection<Integer> days) {
        return (long) days.stream().mapToDouble(before.rows()::on).sum();
    }

    private void scanDays(List<List<Measure>> groups, Dataset<Row> rows, DayColumn day, NavigableSet<Integer> days) {
        reread.addAll(days);
        if (!days.isEmpty()) {
            scanWithoutZeros(
                    groups, new Read(rows, day.number(), days::contains, false), table.isLarge(storedRows(days)));
        }
    }

    /** All rows or, after a limited first run, those of its days and of every older day that has had a load since. */
    private Column watched(DayColumn day) {
        if (readFrom == null) {
            return lit(true);
        }
        NavigableSet<Integer> older = new TreeSet<>(reread);
        older.addAll(before.rows().values().keySet());
        older = older.subSet(DayColumn.UNDATED, false, Days.number(readFrom), false);
        Column recent = day.since(Days.number(readFrom));
        return older.isEmpty() ? recent : recent.or(day.select(older));
    }

    /** Whether the stored figures hold but for the changed days, to which this adds any that a dimension affects. */
    private boolean isUsable(Measure measure, Set<Integer> days) {
        if (measure.kind() == Measure.Kind.FLAGS && !measure.isUnstable()) {
            return true;
        }
        String stored = before.current().get(measure.id());
        Measure.Lookup lookup = measure.lookup();
        if (stored == null || measure.isUnstable() || !stored.startsWith(zoneOf(measure))) {
            return false;
        }
        if (lookup == null) {
            return true;
        }
        Bookmark seen = Json.read(stored.substring(zoneOf(measure).length()), Bookmark.class);
        if (!(lookup.dimension().changesSince(seen, List.of()) instanceof Changes.Known known)
                || !known.removed().isEmpty()) {
            return false;
        }
        if (!known.isEmpty()) {
            // A dimension that only grew can only have adopted orphans.
            before.stored(measure)
                    .values()
                    .values()
                    .forEach(series -> days.addAll(series.values().keySet()));
        }
        return true;
    }

    private String dependencies(Measure measure) {
        Measure.Lookup lookup = measure.lookup();
        Bookmark dimension = lookup == null ? null : lookup.dimension().bookmark();
        return zoneOf(measure) + (lookup == null ? "" : dimension == null ? "null" : Json.write(dimension));
    }

    private String zoneOf(Measure measure) {
        return (measure.hasUserSql() || (day != null && day.expression() != null) ? sessionZone : "") + "|";
    }

    private void scanWhole(List<List<Measure>> groups, DayColumn day) {
        groups.forEach(readWhole::addAll);
        boolean plain = readFrom == null
                && !Sql.isUnstable(day.expression())
                && measuresOf(groups).stream().noneMatch(Measure::isUnstable);
        Consumer<Dataset<Row>> pass = rows -> scanWithoutZeros(
                groups,
                new Read(rows.where(watched(day)), day.number(), unused -> true, table.isLarge()),
                table.isLarge());
        boolean settled = plain
                && table.inWholePass(rows -> {
                    pass.accept(rows);
                    // Faults are noted, not thrown, and one on kept rows may not be the table's.
                    return rows.equals(table.rows())
                            || measuresOf(groups).stream().noneMatch(failures::containsKey);
                });
        if (!settled) {
            pass.accept(table.rows());
        }
        if (groups.stream().anyMatch(group -> group.contains(Measure.ROWS))) {
            Stream.of(before.stored(Measure.ROWS), taken.getOrDefault(Measure.ROWS, StoredMeasure.EMPTY))
                    .forEach(stored ->
                            reread.addAll(stored.series(Scope.UNSPLIT).values().keySet()));
        }
    }

    /** A question to statistics costs a small job, which pays only on a {@code large} read. */
    private void scanWithoutZeros(List<List<Measure>> groups, Read read, boolean large) {
        Set<Measure> zero = large ? zeroCounts.among(measuresOf(groups)) : Set.of();
        zero.forEach(measure -> store(measure, StoredMeasure.EMPTY, read.covered));
        scan(only(groups, measure -> !zero.contains(measure)), read);
    }

    private static Set<Measure> measuresOf(List<List<Measure>> groups) {
        return groups.stream().flatMap(List::stream).collect(toCollection(LinkedHashSet::new));
    }

    /** One scan for all groups; if it fails, halves are tried until the fault is pinned on its group. */
    private void scan(List<List<Measure>> groups, Read read) {
        Set<Measure> measures = measuresOf(groups);
        if (measures.isEmpty()) {
            return;
        }
        try {
            for (MeasureScan scan : MeasureScan.of(measures, read.day, Days.number(calendar.judged()))) {
                if (read.large) {
                    scan.glanceAt(read.rows);
                }
                scan.run(read.rows).forEach((measure, measured) -> store(measure, measured, read.covered));
            }
        } catch (Exception failure) {
            if (groups.size() > 1) {
                scan(groups.subList(0, groups.size() / 2), read);
                scan(groups.subList(groups.size() / 2, groups.size()), read);
            } else {
                measures.stream()
                        .filter(measure -> !scanned.contains(measure))
                        .forEach(measure -> failures.put(measure, Errors.describe(failure)));
            }
        }
    }

    private void store(Measure measure, StoredMeasure measured, IntPredicate covered) {
        failures.remove(measure);
        scanned.add(measure);
        taken.put(measure, taken.getOrDefault(measure, before.stored(measure)).replacing(covered, measured));
    }

    private static List<List<Measure>> only(List<List<Measure>> groups, Predicate<Measure> wanted) {
        return groups.stream()
                .map(group -> group.stream().filter(wanted).toList())
                .filter(group -> !group.isEmpty())
                .toList();
    }
}
