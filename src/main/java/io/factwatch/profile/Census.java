package io.factwatch.profile;

import static java.util.stream.Collectors.toMap;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.Key;
import io.factwatch.measure.DayColumn;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Encoders;
import org.jspecify.annotations.Nullable;

/** One pass over the whole table: how many distinct values and keys it has, and how its recent days fill in. */
record Census(Map<List<Field>, Long> distinct, List<Day> days) {
    static final int MOST_DELAY_DAYS = 8;

    /**
     * One day's rows.
     *
     * @param nulls for each column
     * @param loadedAfter for each number of days, the rows that were loaded later than that
     */
    record Day(long rows, List<Long> nulls, List<Long> loadedAfter) {}

    static Census take(Snapshot table, List<Field> fields, List<List<Field>> keys, Roles roles) {
        Column day = number(table, roles.day());
        Column delay = roles.day() == null || roles.loadedAt() == null
                ? lit(0L)
                : number(table, roles.loadedAt()).cast("long").minus(day);
        List<Column> columns = new ArrayList<>(List.of(day, delay));
        fields.forEach(field -> columns.add(field.column().isNull()));
        keys.forEach(key -> columns.add(new Key(key).fingerprint()));
        List<String> reports = table.rows()
                .select(IntStream.range(0, columns.size())
                        .mapToObj(index -> columns.get(index).as("c" + index))
                        .toArray(Column[]::new))
                .mapPartitions(new CensusTally.Counter(fields.size(), keys.size()), Encoders.STRING())
                .repartition(1)
                .mapPartitions(new CensusTally.Merger(keys.size()), Encoders.STRING())
                .collectAsList();
        if (reports.isEmpty()) {
            return new Census(keys.stream().collect(toMap(key -> key, unused -> 0L)), List.of());
        }
        CensusTally tally = Json.read(reports.get(0), CensusTally.class);
        return new Census(
                IntStream.range(0, keys.size()).boxed().collect(toMap(keys::get, tally::distinct)),
                tally.newestFirst(fields.size()));
    }

    private static Column number(Snapshot table, @Nullable Field field) {
        return field == null
                ? lit(DayColumn.UNDATED)
                : DayColumn.resolve(table, field.name(), ZoneOffset.UTC).number();
    }

    long distinct(List<Field> key) {
        return Objects.requireNonNull(distinct.get(key));
    }

    /** The days beyond the usual next night within which 99% of a day's rows arrive. Days that were backfilled say nothing. */
    int rowLag() {
        List<Day> prompt = days.stream()
                .skip(MOST_DELAY_DAYS)
                .filter(day -> day.loadedAfter.get(MOST_DELAY_DAYS) < day.rows / 2)
                .toList();
        double rows = prompt.stream().mapToLong(Day::rows).sum();
        return IntStream.range(0, MOST_DELAY_DAYS)
                .filter(lag -> prompt.stream()
                                .mapToLong(day -> day.loadedAfter.get(lag + 1))
                                .sum()
                        <= 0.01 * rows)
                .findFirst()
                .orElse(MOST_DELAY_DAYS - 1);
    }

    /** For how many of the newest days a column is still much emptier than it ends up. */
    int columnLag(int column) {
        double[] shares = days.stream()
                .mapToDouble(day -> (double) day.nulls.get(column) / day.rows)
                .toArray();
        if (shares.length < 2 * MOST_DELAY_DAYS) {
            return 0;
        }
        double settled =
                Arrays.stream(shares).skip(MOST_DELAY_DAYS).sorted().toArray()[(shares.length - MOST_DELAY_DAYS) / 2];
        double worst = Arrays.stream(shares).skip(MOST_DELAY_DAYS).max().orElseThrow();
        int filling = (int)
                Arrays.stream(shares).takeWhile(share -> share > settled + 0.02).count();
        return shares[0] > worst + 0.1 && filling <= 2 * MOST_DELAY_DAYS ? filling : 0;
    }
}
