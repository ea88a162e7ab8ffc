package io.factwatch.measure;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Conditions;
import io.factwatch.common.Errors;
import io.factwatch.common.Json;
import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Changes;
import io.factwatch.delta.Snapshot;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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

    /** A question to statistics, or a glance at the first rows, costs a small job, which pays only on a large read. */
    private static final long LARGE_READ = 5_000_000;

    private static final int MOST_STATISTICS_QUESTIONS = 24;

    private final Snapshot table;
    private final @Nullable DayColumn day;
    private final Calendar calendar;
    private final String sessionZone;
    private final History history;
    private final Map<Measure, Set<Integer>> changed = new HashMap<>();
    private final Map<Measure, String> failures = new HashMap<>();
    private final Set<LocalDate> reread = new HashSet<>();
    private int statisticsQuestions;

    public Measurer(Snapshot table, @Nullable DayColumn day, Calendar calendar, @Nullable History stored) {
        this.table = table;
        this.day = day;
        this.calendar = calendar;
        this.sessionZone = table.rows().sparkSession().conf().get("spark.sql.session.timeZone");
        String definition = day == null ? "none" : day.definition();
        boolean reusable = stored != null && stored.definition().equals(definition);
        LocalDate readFrom = calendar.readFrom();
        boolean reachesBack = stored != null
                && (stored.readFrom() == null
                        || (readFrom != null && !stored.readFrom().isAfter(readFrom)));
        this.history = stored != null && reusable && reachesBack ? stored : History.empty(definition, readFrom);
    }

    /** Each group holds the measures of one check; a group that cannot be measured does not stop the others. */
    public Measured update(Collection<List<Measure>> groups, Function<@Nullable Bookmark, Changes> changesSince) {
        List<List<Measure>> all =
                Stream.concat(Stream.of(List.of(Measure.ROWS)), groups.stream()).toList();
        Set<Measure> wanted = all.stream().flatMap(List::stream).collect(toCollection(LinkedHashSet::new));
        history.tracks().keySet().retainAll(wanted.stream().map(Measure::id).collect(toSet()));
        Set<Measure> fresh = wanted.stream()
                .filter(measure -> !history.tracks().containsKey(measure.id()))
                .collect(toSet());
        double rowsAtStart = history.start() == null ? 0 : history.rows().total();
        Map<Integer, Double> rowsBefore = new HashMap<>(history.rows().values());

        String read = day == null ? measureToday(all) : measureDays(day, all, wanted, changesSince);

        Map<String, String> current = new TreeMap<>();
        for (Measure measure : wanted) {
            history.track(measure).dropSketchesBefore((int) calendar.judged().toEpochDay() - measure.sketchDays());
            if (!failures.containsKey(measure)) {
                current.put(measure.id(), dependencies(measure));
            } else if (fresh.contains(measure)) {
                history.tracks().remove(measure.id());
            }
        }
        changed.keySet().removeAll(fresh);
        LocalDate start = TableStart.find(history.rows(), calendar.today(), history.start(), calendar.retained());
        boolean trimmed = start != null
                && rowsAtStart > 0
                && calendar.retained() == null
                && history.rows().on(start) > 0
                && history.rows().on(start) < rowsBefore.getOrDefault((int) start.toEpochDay(), 0.0);
        History updated = new History(
                history.definition(), table.bookmark(), history.readFrom(), start, history.tracks(), current);
        return new Measured(updated, changed, reread, fresh, failures, trimmed ? start : null, read);
    }

    private String measureToday(List<List<Measure>> groups) {
        int today = (int) calendar.today().toEpochDay();
        scan(groups, new Read(table.rows(), lit(today), measured -> measured == today, isLarge()));
        return "the whole table, because it has no day to divide it by";
    }

    private String measureDays(
            DayColumn day,
            List<List<Measure>> groups,
            Set<Measure> wanted,
            Function<@Nullable Bookmark, Changes> changesSince) {
        LocalDate readFrom = history.readFrom();
        Dataset<Row> rows =
                readFrom == null ? table.rows() : table.rows().where(day.since((int) readFrom.toEpochDay()));
        String everything =
                readFrom == null ? "the whole table" : "the days from " + readFrom + " on (first-run-reads)";
        Changes changes = Sql.isUnstable(day.expression())
                ? new Changes.Unknown("its day depends on the clock")
                : changesSince.apply(history.bookmark());
        if (!(changes instanceof Changes.Known known)) {
            scanWhole(groups, rows, day);
            return everything + ", because " + ((Changes.Unknown) changes).reason();
        }
        NavigableSet<Integer> days = new TreeSet<>();
        Set<Measure> usable =
                wanted.stream().filter(measure -> isUsable(measure, days)).collect(toSet());
        try {
            days.addAll(usable.contains(Measure.ROWS) ? ChangedDays.find(rows, day, known, history.rows()) : Set.of());
        } catch (Exception failure) {
            // The scan below meets the same fault and pins it on the checks that it concerns.
            usable.clear();
        }
        if (!usable.contains(Measure.ROWS)) {
            usable.clear();
        }
        days.removeIf(each -> readFrom != null && each != DayColumn.UNDATED && each < readFrom.toEpochDay());
        days.tailSet(DayColumn.UNDATED, false).forEach(each -> reread.add(LocalDate.ofEpochDay(each)));
        if (!days.isEmpty()) {
            // Days that had no rows hold only new ones, which lets Delta prune even where the day is an expression.
            boolean onlyNew = day.expression() != null
                    && days.stream().allMatch(each -> history.rows().on(each) == 0);
            Column selected = onlyNew ? day.select(days).and(known.added().condition()) : day.select(days);
            scan(only(groups, usable::contains), new Read(rows.where(selected), day.number(), days::contains, false));
        }
        String read = days.isEmpty()
                ? "nothing, because no rows changed since version " + known.sinceVersion()
                : "the " + Words.count(days.size(), "day") + " that changed since version " + known.sinceVersion();
        if (usable.size() == wanted.size()) {
            return read;
        }
        scanWhole(only(groups, measure -> !usable.contains(measure)), rows, day);
        return read + ", and " + everything + " for " + Words.count(wanted.size() - (long) usable.size(), "figure")
                + " that had no history to go on from";
    }

    /** Whether the stored track holds but for the changed days, to which this adds any that a dimension affects. */
    private boolean isUsable(Measure measure, Set<Integer> days) {
        String stored = history.current().get(measure.id());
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
            history.track(measure)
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

    private void scanWhole(List<List<Measure>> groups, Dataset<Row> rows, DayColumn day) {
        Set<Measure> zero = new HashSet<>();
        if (isLarge()) {
            ruleOut(
                    groups.stream()
                            .flatMap(List::stream)
                            .filter(measure -> measure.kind() == Measure.Kind.COUNT
                                    && !measure.hasUserSql()
                                    && measure.lookup() == null
                                    && !measure.equals(Measure.rows(measure.scope())))
                            .distinct()
                            .toList(),
                    zero);
        }
        zero.forEach(measure -> store(measure, Track.empty(), unused -> true));
        scan(only(groups, measure -> !zero.contains(measure)), new Read(rows, day.number(), unused -> true, isLarge()));
    }

    private boolean isLarge() {
        return table.version() != null && table.count() >= LARGE_READ;
    }

    /** Finds counts that file statistics show to be 0, such as the nulls of most columns, so these are never read. */
    private void ruleOut(List<Measure> counts, Set<Measure> zero) {
        if (counts.isEmpty() || statisticsQuestions++ >= MOST_STATISTICS_QUESTIONS) {
            return;
        }
        if (table.rulesOut(Conditions.anyOf(counts.stream().map(Measure::input).toList()))) {
            zero.addAll(counts);
        } else if (counts.size() > 1) {
            ruleOut(counts.subList(0, counts.size() / 2), zero);
            ruleOut(counts.subList(counts.size() / 2, counts.size()), zero);
        }
    }

    /** One scan for all groups; if it fails, halves are tried until the fault is pinned on its group. */
    private void scan(List<List<Measure>> groups, Read read) {
        Set<Measure> measures = groups.stream().flatMap(List::stream).collect(toCollection(LinkedHashSet::new));
        if (measures.isEmpty()) {
            return;
        }
        try {
            MeasureScan scan =
                    new MeasureScan(measures, read.day, (int) calendar.judged().toEpochDay());
            if (read.large) {
                scan.glanceAt(read.rows);
            }
            scan.run(read.rows).forEach((measure, track) -> store(measure, track, read.covered));
        } catch (Exception failure) {
            if (groups.size() > 1) {
                scan(groups.subList(0, groups.size() / 2), read);
                scan(groups.subList(groups.size() / 2, groups.size()), read);
            } else {
                measures.stream()
                        .filter(measure -> !changed.containsKey(measure))
                        .forEach(measure -> failures.put(measure, Errors.describe(failure)));
            }
        }
    }

    private void store(Measure measure, Track measured, IntPredicate covered) {
        failures.remove(measure);
        changed.computeIfAbsent(measure, unused -> new TreeSet<>())
                .addAll(history.track(measure).replace(covered, measured, measure.kind() != Measure.Kind.SUM));
    }

    private static List<List<Measure>> only(List<List<Measure>> groups, Predicate<Measure> wanted) {
        return groups.stream()
                .map(group -> group.stream().filter(wanted).toList())
                .filter(group -> !group.isEmpty())
                .toList();
    }
}
