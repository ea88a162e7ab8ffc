package io.factwatch.measure;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Parallel;
import io.factwatch.delta.Changes;
import io.factwatch.delta.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Works out which days have to be measured again after some changes. */
public final class ChangedDays {
    /** Up to this many days are simply measured; beyond it, finding the changed ones first is cheaper. */
    private static final int FEW_DAYS = 8;

    private static final int MOST_DAYS = 50_000;

    private ChangedDays() {}

    /**
     * For rows that were counted by the number of their day.
     *
     * @param whole the table, if {@code rows} are all of its rows
     */
    public static NavigableSet<Integer> find(
            Dataset<Row> rows,
            @Nullable Snapshot whole,
            DayColumn day,
            Changes.Known changes,
            Map<Integer, Long> counted) {
        DaySeries stored = new DaySeries();
        counted.forEach((number, count) -> stored.put(number, count.doubleValue()));
        return find(rows, whole, day, changes, stored);
    }

    /** The days that the bounds of the changes reach, if they tell. */
    static Optional<NavigableSet<Integer>> reached(DayColumn day, Changes.Known changes) {
        return day.daysOf(changes.added(), MOST_DAYS)
                .flatMap(added -> day.daysOf(changes.removed(), MOST_DAYS).map(removed -> {
                    added.addAll(removed);
                    return added;
                }));
    }

    /** {@code rows} holds the rows of every stored day, and all that were added. */
    static NavigableSet<Integer> find(
            Dataset<Row> rows, @Nullable Snapshot whole, DayColumn day, Changes.Known changes, DaySeries stored) {
        Optional<NavigableSet<Integer>> reached = reached(day, changes);
        if (reached.isPresent() && (reached.get().size() <= FEW_DAYS || (changes.feed() != null && whole != null))) {
            return reached.get();
        }
        Optional<NavigableSet<Integer>> removed = day.daysOf(changes.removed(), MOST_DAYS);
        NavigableSet<Integer> days = new TreeSet<>(stored.values().keySet());
        removed.ifPresent(days::retainAll);
        // A stray date in a file can put years without rows between its bounds.
        NavigableSet<Integer> added = day.daysOf(changes.added(), MOST_DAYS)
                .filter(bounded ->
                        bounded.stream().filter(each -> stored.on(each) == 0).count() <= FEW_DAYS)
                .orElse(null);
        if (added == null) {
            Column isNew = changes.added().condition();
            return counted(rows.where(isNew.or(removed.map(day::select).orElse(lit(true)))), day, isNew, stored, days);
        }
        days.removeAll(added);
        if (!days.isEmpty() && !(removed.isEmpty() && whole != null && othersAreWhole(whole, day, added, stored))) {
            added.addAll(counted(rows.where(day.select(days)), day, lit(false), stored, days));
        }
        return added;
    }

    /** Days without new rows can only lose some, so none did if they have as many together as before. */
    private static boolean othersAreWhole(
            Snapshot table, DayColumn day, NavigableSet<Integer> added, DaySeries stored) {
        Supplier<Long> all = Parallel.start(table::count);
        long onAddedDays =
                added.isEmpty() ? 0 : table.rows().where(day.select(added)).count();
        return all.get() - onAddedDays
                == (long)
                        (stored.total() - added.stream().mapToDouble(stored::on).sum());
    }

    /** A day without new rows has changed only if it has fewer rows than before, so counting finds every one. */
    private static NavigableSet<Integer> counted(
            Dataset<Row> rows, DayColumn day, Column isNew, DaySeries stored, Set<Integer> mayHaveLost) {
        List<Row> counts = rows.select(day.number().as("day"), isNew.as("new"))
                .groupBy("day")
                .agg(functions.count(lit(1)), count_if(col("new")))
                .limit(MOST_DAYS)
                .collectAsList();
        NavigableSet<Integer> days = new TreeSet<>(mayHaveLost);
        for (Row count : counts) {
            if (count.getLong(2) > 0 || count.getLong(1) != (long) stored.on(count.getInt(0))) {
                days.add(count.getInt(0));
            } else {
                days.remove(count.getInt(0));
            }
        }
        return days;
    }
}
