package io.factwatch.profile;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.hll_sketch_agg;
import static org.apache.spark.sql.functions.hll_sketch_estimate;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;

import io.factwatch.common.Field;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.Key;
import io.factwatch.measure.DayColumn;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** One pass over the whole table: how many distinct values and keys it has, and how its recent days fill in. */
record Census(Map<List<Field>, Long> distinct, List<Day> days) {
    static final int MOST_DELAY_DAYS = 8;
    private static final int KEY_PRECISION = 14;
    private static final int DAYS_KEPT = 60;

    /**
     * One day's rows.
     *
     * @param nulls for each column
     * @param loadedAfter for each number of days, the rows that were loaded later than that
     */
    record Day(int number, long rows, List<Long> nulls, List<Long> loadedAfter) {}

    static Census take(Snapshot table, List<Field> fields, List<List<Field>> keys, Roles roles) {
        Column day = number(table, roles.day());
        Column delay = roles.day() == null || roles.loadedAt() == null
                ? lit(0)
                : number(table, roles.loadedAt()).cast("long").minus(day);
        Stream<Column> sketches = IntStream.range(0, keys.size())
                .mapToObj(index -> hll_sketch_agg(new Key(keys.get(index)).fingerprint(), KEY_PRECISION)
                        .as("sketch" + index));
        Column nulls = array(
                fields.stream().map(field -> count_if(field.column().isNull())).toArray(Column[]::new));
        Column late = array(IntStream.rangeClosed(0, MOST_DELAY_DAYS)
                .mapToObj(days -> count_if(delay.gt(days)))
                .toArray(Column[]::new));
        Row row = table.rows()
                .groupBy(day.as("factwatch_day"))
                .agg(struct(functions.count(lit(1)), nulls, late).as("counts"), sketches.toArray(Column[]::new))
                .agg(
                        functions.slice(
                                functions.sort_array(
                                        functions.collect_list(struct(col("factwatch_day"), col("counts"))), false),
                                1,
                                DAYS_KEPT),
                        IntStream.range(0, keys.size())
                                .mapToObj(index ->
                                        hll_sketch_estimate(functions.hll_union_agg(col("sketch" + index), true)))
                                .toArray(Column[]::new))
                .collectAsList()
                .get(0);
        Map<List<Field>, Long> distinct = new HashMap<>();
        IntStream.range(0, keys.size()).forEach(index -> distinct.put(keys.get(index), row.getLong(index + 1)));
        return new Census(
                distinct,
                row.<Row>getList(0).stream()
                        .filter(each -> each.getInt(0) != DayColumn.UNDATED)
                        .map(each -> new Day(
                                each.getInt(0),
                                each.getStruct(1).getLong(0),
                                each.getStruct(1).getList(1),
                                each.getStruct(1).getList(2)))
                        .toList());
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
