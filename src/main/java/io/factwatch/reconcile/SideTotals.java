package io.factwatch.reconcile;

import static java.util.stream.Collectors.toMap;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Changes;
import io.factwatch.measure.ChangedDays;
import io.factwatch.measure.DayColumn;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * One side's totals at one version, by the numbers of its days.
 *
 * @param read which rows were read to bring them up to date, in words
 */
public record SideTotals(String definition, @Nullable Bookmark bookmark, Map<Integer, DayTotals> days, String read) {
    private static final int MOST_DAYS = 40_000;

    DayTotals on(int day) {
        return days.getOrDefault(day, DayTotals.EMPTY);
    }

    /** Reads the days that changed since the stored totals, or all where that is unknown. */
    static SideTotals update(
            Side side,
            Side other,
            @Nullable SideTotals stored,
            BiFunction<@Nullable Bookmark, List<Field>, Changes> changesSince) {
        String definition = side.definition(other);
        Bookmark now = side.table().bookmark();
        DayColumn day = side.day();
        Changes changes = stored == null || !stored.definition.equals(definition)
                ? new Changes.Unknown("nothing is stored for this comparison")
                : side.userSql().stream().anyMatch(Sql::isUnstable)
                        ? new Changes.Unknown("its SQL depends on the clock or on another table")
                        : changesSince.apply(stored.bookmark, day == null ? List.of() : day.fields());
        if (stored == null || !(changes instanceof Changes.Known known) || (day == null && !known.isEmpty())) {
            return new SideTotals(
                    definition,
                    now,
                    scan(side, other, lit(true)),
                    "all of " + side.name() + ", because "
                            + (changes instanceof Changes.Unknown unknown
                                    ? unknown.reason()
                                    : "it changed and is not compared by day"));
        }
        NavigableSet<Integer> changed = day == null
                ? new TreeSet<>()
                : ChangedDays.find(
                        side.rows(),
                        side.where() == null ? side.table() : null,
                        day,
                        known,
                        stored.days.entrySet().stream()
                                .collect(toMap(
                                        Map.Entry::getKey,
                                        each -> each.getValue().rows())));
        NavigableMap<Integer, DayTotals> days = new TreeMap<>(stored.days);
        if (changed.isEmpty()) {
            if (!days.isEmpty()) {
                // Files that were deleted behind Delta's back leave no trace in its log.
                side.table().requireReadable(side.on(new TreeSet<>(Set.of(days.lastKey()))));
            }
            return new SideTotals(definition, now, days, "nothing of " + side.name());
        }
        // Days that had no rows hold only new ones, which lets Delta prune even where the day is an expression.
        boolean onlyNew = day != null && day.expression() != null && Collections.disjoint(changed, days.keySet());
        days.keySet().removeAll(changed);
        days.putAll(
                scan(side, other, onlyNew ? side.on(changed).and(known.added().condition()) : side.on(changed)));
        return new SideTotals(
                definition, now, limited(days), Words.count(changed.size(), "changed day") + " of " + side.name());
    }

    private static Map<Integer, DayTotals> scan(Side side, Side other, Column selected) {
        List<Column> key = side.matching(other).stream().map(functions::expr).toList();
        // The names must be unlike any of the table's, which the sums still refer to.
        String day = "factwatch_day";
        String hash = "factwatch_hash";
        Column[] aggregates = Stream.concat(
                        Stream.of(KeyDigest.aggregate(col(hash))),
                        side.sums().stream().map(Total::aggregate))
                .toArray(Column[]::new);
        Map<Integer, DayTotals> days = new TreeMap<>();
        for (Row row : side.rows()
                .where(selected)
                .withColumns(Map.of(day, side.dayNumber(), hash, key.isEmpty() ? lit(0L) : KeyDigest.hash(key)))
                .groupBy(day)
                .agg(functions.count(lit(1)), aggregates)
                .limit(MOST_DAYS + 1)
                .collectAsList()) {
            days.put(
                    row.getInt(0),
                    new DayTotals(
                            row.getLong(1),
                            KeyDigest.read(row.getStruct(2)),
                            IntStream.range(0, side.sums().size())
                                    .mapToObj(sum -> Total.read(
                                            side.sums().get(sum),
                                            row.getStruct(3 + sum),
                                            !key.isEmpty()
                                                    && side.sums()
                                                            .get(sum)
                                                            .type()
                                                            .equals(other.sums()
                                                                    .get(sum)
                                                                    .type())))
                                    .toList()));
        }
        return limited(days);
    }

    private static Map<Integer, DayTotals> limited(Map<Integer, DayTotals> days) {
        if (days.size() > MOST_DAYS) {
            throw new FactwatchException("it has more than " + Words.count(MOST_DAYS, "day"));
        }
        return days;
    }
}
