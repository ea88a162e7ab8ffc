package io.factwatch.profile;

import io.factwatch.common.Json;
import io.factwatch.measure.DayColumn;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Row;

/**
 * The census of some rows. Spark's own sketch aggregate is interpreted row by row, and would keep one for each day.
 *
 * @param sketches an HLL sketch for each key
 * @param days the newest days, each with its rows, the nulls of each column, and the rows later than each delay
 */
record CensusTally(List<byte[]> sketches, TreeMap<Integer, long[]> days) {
    private static final int DAYS_KEPT = 60;
    private static final int PRECISION = 14;

    /** Counts rows of a day, a delay in days, whether each column is null, and the fingerprint of each key. */
    record Counter(int columns, int keys) implements MapPartitionsFunction<Row, String> {
        @Override
        public Iterator<String> call(Iterator<Row> rows) {
            List<HllSketch> sketches = Stream.generate(() -> new HllSketch(PRECISION, TgtHllType.HLL_8))
                    .limit(keys)
                    .toList();
            TreeMap<Integer, long[]> days = new TreeMap<>();
            rows.forEachRemaining(row -> {
                for (int key = 0; key < keys; key++) {
                    sketches.get(key).update(row.getLong(2 + columns + key));
                }
                if (days.size() < DAYS_KEPT || row.getInt(0) >= days.firstKey()) {
                    count(
                            row,
                            days.computeIfAbsent(
                                    row.getInt(0), unused -> new long[columns + Census.MOST_DELAY_DAYS + 2]));
                    keepNewest(days);
                }
            });
            return report(sketches.stream(), days);
        }

        private void count(Row row, long[] counts) {
            counts[0]++;
            for (int column = 0; column < columns; column++) {
                counts[1 + column] += row.getBoolean(2 + column) ? 1 : 0;
            }
            for (int delay = 0; delay <= Census.MOST_DELAY_DAYS && delay < row.getLong(1); delay++) {
                counts[1 + columns + delay]++;
            }
        }
    }

    /** Adds up the tallies of all tasks, on an executor. */
    record Merger(int keys) implements MapPartitionsFunction<String, String> {
        @Override
        public Iterator<String> call(Iterator<String> reports) {
            List<Union> unions =
                    Stream.generate(() -> new Union(PRECISION)).limit(keys).toList();
            TreeMap<Integer, long[]> days = new TreeMap<>();
            reports.forEachRemaining(report -> {
                CensusTally tally = Json.read(report, CensusTally.class);
                IntStream.range(0, keys)
                        .forEach(key -> unions.get(key).update(HllSketch.heapify(tally.sketches.get(key))));
                tally.days.forEach((day, counts) -> days.merge(
                        day,
                        counts,
                        (sum, more) -> IntStream.range(0, sum.length)
                                .mapToLong(index -> sum[index] + more[index])
                                .toArray()));
                keepNewest(days);
            });
            return report(unions.stream().map(Union::getResult), days);
        }
    }

    private static void keepNewest(TreeMap<Integer, long[]> days) {
        while (days.size() > DAYS_KEPT) {
            days.pollFirstEntry();
        }
    }

    private static Iterator<String> report(Stream<HllSketch> sketches, TreeMap<Integer, long[]> days) {
        return List.of(Json.write(new CensusTally(
                        sketches.map(HllSketch::toCompactByteArray).toList(), days)))
                .iterator();
    }

    /** The days that are dated, as counted over this many columns. */
    List<Census.Day> newestFirst(int columns) {
        return days.tailMap(DayColumn.UNDATED, false).descendingMap().values().stream()
                .map(counts -> Arrays.stream(counts).boxed().toList())
                .map(counts -> new Census.Day(
                        counts.get(0), counts.subList(1, 1 + columns), counts.subList(1 + columns, counts.size())))
                .toList();
    }

    long distinct(int key) {
        return Math.round(HllSketch.heapify(sketches.get(key)).getEstimate());
    }
}
