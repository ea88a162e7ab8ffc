package io.factwatch.measure;

import io.factwatch.common.Parallel;
import io.factwatch.common.ValueKind;
import io.factwatch.delta.ChangeFeed;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Stored figures brought up to date from the rows that a change data feed shows, without reading their days.
 *
 * @param figures the new figures of the changed days
 * @param changedRows how many rows each of those days gained and lost together
 * @param unsettled the days that a measure has to read after all
 */
record Adjustment(
        Map<Measure, StoredMeasure> figures,
        NavigableMap<Integer, Long> changedRows,
        Map<Measure, Set<Integer>> unsettled) {
    /** A sum that is this much smaller than what went into it has lost digits that its rows still have. */
    private static final int MOST_CANCELLATION = 4;

    /** {@code measures} include {@link Measure#ROWS}, and {@code before} holds them as of the feed's start. */
    static Adjustment of(ChangeFeed feed, Set<Measure> measures, History before, Column day, int newestDay) {
        Map<String, Boolean> plain = new HashMap<>();
        List<Measure> adjustable = measures.stream()
                .filter(measure -> measure.kind() != Measure.Kind.DISTINCT && measure.kind() != Measure.Kind.EXPRESSION)
                .filter(measure -> plain.computeIfAbsent(
                        measure.scope().splitDefinition(), unused -> hasPlainSegments(feed.gained(), measure.scope())))
                .toList();
        MeasureScan scan = MeasureScan.of(adjustable, day, newestDay).get(0);
        Supplier<Map<Measure, StoredMeasure>> losing = Parallel.start(() -> scan.run(feed.lost()));
        Map<Measure, StoredMeasure> gained = scan.run(feed.gained());
        return of(measures, before, gained, losing.get());
    }

    /** A segment of a collated column is named after any one of its spellings, so its figures cannot be matched up. */
    private static boolean hasPlainSegments(Dataset<Row> rows, Scope scope) {
        return scope.by().stream()
                .allMatch(split -> ValueKind.of(
                                rows.select(split.column()).schema().fields()[0].dataType())
                        != ValueKind.OTHER);
    }

    private static Adjustment of(
            Set<Measure> measures,
            History before,
            Map<Measure, StoredMeasure> gained,
            Map<Measure, StoredMeasure> lost) {
        Adjustment all = new Adjustment(new HashMap<>(), new TreeMap<>(), new HashMap<>());
        Stream.of(gained, lost)
                .forEach(rows -> rows.getOrDefault(Measure.ROWS, StoredMeasure.EMPTY)
                        .series(Scope.UNSPLIT)
                        .forEach((day, count) -> all.changedRows.merge(day, count.longValue(), Long::sum)));
        for (Measure measure : measures) {
            StoredMeasure plus = gained.get(measure);
            StoredMeasure minus = lost.get(measure);
            if (plus == null || minus == null) {
                all.unsettled.put(measure, all.changedRows.keySet());
            } else {
                all.add(measure, before.stored(measure), plus, minus);
            }
        }
        return all;
    }

    private void add(Measure measure, StoredMeasure stored, StoredMeasure gained, StoredMeasure lost) {
        Map<String, DaySeries> values = new TreeMap<>();
        Stream.of(stored, gained, lost)
                .forEach(each -> each.values().keySet().forEach(segment -> values.put(segment, new DaySeries())));
        values.forEach((segment, series) -> {
            for (int day : changedRows.keySet()) {
                adjusted(
                                measure.kind(),
                                stored.series(segment).on(day),
                                gained.series(segment).on(day),
                                lost.series(segment).on(day))
                        .ifPresentOrElse(
                                figure -> series.put(day, figure),
                                () -> unsettled
                                        .computeIfAbsent(measure, unused -> new TreeSet<>())
                                        .add(day));
            }
        });
        // Rows that came and went again leave no segment behind.
        values.values().removeIf(series -> series.values().isEmpty());
        figures.put(measure, new StoredMeasure(values, Map.of(), Map.of(), Map.of()));
    }

    /** Empty where only the day's rows can tell. A row may be among both the gained and the lost. */
    static OptionalDouble adjusted(Measure.Kind kind, double stored, double gained, double lost) {
        if (gained == 0 && lost == 0) {
            return OptionalDouble.of(stored);
        }
        return switch (kind) {
            case COUNT -> stored + gained < lost ? OptionalDouble.empty() : OptionalDouble.of(stored + gained - lost);
            case SUM -> sum(stored, gained, lost);
            // A figure of 0 stands for no value, so only those above it can be compared.
            case MAXIMUM ->
                Math.max(stored, gained) > Math.max(lost, 0)
                        ? OptionalDouble.of(Math.max(stored, gained))
                        : OptionalDouble.empty();
            case FLAGS -> OptionalDouble.of((double) ((long) stored | (long) gained));
            case DISTINCT, EXPRESSION -> OptionalDouble.empty();
        };
    }

    /** In decimal digits, so that a total of cents stays what SQL gives. */
    private static OptionalDouble sum(double stored, double gained, double lost) {
        double largest = Math.max(Math.abs(stored), Math.max(Math.abs(gained), Math.abs(lost)));
        if (!Double.isFinite(largest)) {
            return OptionalDouble.empty();
        }
        double sum = BigDecimal.valueOf(stored)
                .add(BigDecimal.valueOf(gained))
                .subtract(BigDecimal.valueOf(lost))
                .doubleValue();
        return largest <= MOST_CANCELLATION * Math.abs(sum) ? OptionalDouble.of(sum) : OptionalDouble.empty();
    }

    /** The rows of the table, going by these figures. */
    long total(History before) {
        return (long) before.stored(Measure.ROWS)
                .replacing(changedRows::containsKey, figures.getOrDefault(Measure.ROWS, StoredMeasure.EMPTY))
                .series(Scope.UNSPLIT)
                .total();
    }
}
