package io.factwatch.diagnosis;

import static java.util.stream.Collectors.toCollection;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;

import io.factwatch.common.Field;
import io.factwatch.grain.Duplicates;
import io.factwatch.grain.Suspects;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Where the duplicates lie and what they add up to, from one pass over the key, day and sum columns.
 *
 * @param scale how many keys each examined one stands for; 1 if all were examined
 */
record Spread(List<Group> groups, long scale) {
    private static final long ROWS_GROUPED = 2_000_000;
    private static final long LEAST_KEYS = 2_000;
    private static final int MOST_GROUPS = 5_000;
    private static final int FINGERPRINTS_PER_GROUP = 100;

    /** The duplicated keys whose first and last copies lie on the same two days. */
    record Group(int firstDay, int lastDay, long keys, long rows, List<Double> overstated, List<Long> fingerprints) {}

    static Spread read(Dataset<Row> rows, Suspects suspects, Column day, List<Field> sums) {
        Duplicates found = suspects.found();
        Stream<Column> amounts = IntStream.range(0, sums.size())
                .mapToObj(index -> sums.get(index).column().cast("double").as("sum" + index));
        Dataset<Row> narrow = rows.select(
                Stream.concat(Stream.of(suspects.key().fingerprint().as("fingerprint"), day.as("day")), amounts)
                        .toArray(Column[]::new));
        long scale = 1;
        if (found.copies() != null) {
            Dataset<Long> wanted =
                    rows.sparkSession().createDataset(List.copyOf(found.copies().keySet()), Encoders.LONG());
            narrow = narrow.join(broadcast(wanted), col("fingerprint").equalTo(col("value")), "left_semi");
        } else {
            // Sampling by key keeps all the copies of a key together.
            scale = Math.max(1, Math.min(found.rows() / ROWS_GROUPED, found.keys() / LEAST_KEYS));
            narrow = narrow.where(pmod(col("fingerprint"), lit(scale)).equalTo(0));
        }
        Stream<Column> surplus = IntStream.range(0, sums.size())
                .mapToObj(index -> functions
                        .sum("sum" + index)
                        .minus(functions.avg("sum" + index))
                        .as("sum" + index));
        List<Row> groups = narrow.groupBy("fingerprint")
                .agg(
                        functions.count(lit(1)).as("copies"),
                        Stream.concat(
                                        Stream.of(
                                                functions.min("day").as("first"),
                                                functions.max("day").as("last")),
                                        surplus)
                                .toArray(Column[]::new))
                .where(col("copies").gt(1))
                .groupBy("first", "last")
                .agg(
                        functions.count(lit(1)).as("keys"),
                        functions.sum("copies"),
                        array(IntStream.range(0, sums.size())
                                        .mapToObj(index -> coalesce(functions.sum("sum" + index), lit(0.0)))
                                        .toArray(Column[]::new))
                                .cast("array<double>"),
                        functions.slice(
                                functions.sort_array(functions.collect_list("fingerprint")), 1, FINGERPRINTS_PER_GROUP))
                .orderBy(col("keys").desc(), col("last").desc(), col("first"))
                .limit(MOST_GROUPS)
                .collectAsList();
        return new Spread(
                groups.stream()
                        .map(row -> new Group(
                                row.getInt(0),
                                row.getInt(1),
                                row.getLong(2),
                                row.getLong(3),
                                row.getList(4),
                                row.getList(5)))
                        .toList(),
                scale);
    }

    boolean isExact() {
        return scale == 1 && groups.size() < MOST_GROUPS;
    }

    double overstated(int sum) {
        return scale
                * groups.stream()
                        .mapToDouble(group -> group.overstated.get(sum))
                        .sum();
    }

    static NavigableSet<Integer> daysOf(List<Group> groups) {
        return groups.stream()
                .flatMap(group -> Stream.of(group.firstDay, group.lastDay))
                .collect(toCollection(TreeSet::new));
    }
}
