package io.factwatch.grain;

import static java.util.stream.Collectors.partitioningBy;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import io.factwatch.common.Field;
import io.factwatch.common.ValueKind;
import io.factwatch.delta.InputFiles;
import io.factwatch.delta.WholeNumbers;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * A number made from a key's first whole-number parts. Equal keys have equal ordinals, so where a table was written in
 * key order, its files prove themselves and only the ranges that overlap need comparing.
 */
record Ordinal(Field lead, @Nullable Field second) {
    private static final int SECOND_BITS = 16;
    private static final int HEAD_ROWS = 1_000;
    private static final int MOST_FILES_PER_VALUE = 3;
    private static final int MOST_RANGES = 128;
    private static final int MOST_SPAN_PER_ROW = 16;

    /** The ordinal of every key whose lead is NULL or too large. */
    private static final long NONE = Long.MIN_VALUE;

    static Optional<Ordinal> of(Key key) {
        List<Field> numbers = key.fields().stream()
                .filter(field -> field.kind() == ValueKind.INTEGER)
                .toList();
        return numbers.stream().findFirst().map(lead -> new Ordinal(lead, numbers.size() > 1 ? numbers.get(1) : null));
    }

    Dataset<Long> valuesOf(Dataset<Row> rows) {
        Column value = lead.column().cast("long");
        if (second != null) {
            Column low = coalesce(second.column().cast("long"), lit(0L)).bitwiseAND((1L << SECOND_BITS) - 1);
            value = when(
                    value.between(NONE >> SECOND_BITS, Long.MAX_VALUE >> SECOND_BITS),
                    functions.shiftleft(value, SECOND_BITS).bitwiseOR(low));
        }
        return rows.select(coalesce(value, lit(NONE)).as("value")).as(Encoders.LONG());
    }

    /** The ordinals of the first rows, from which their order is guessed. */
    List<Long> head(Dataset<Row> rows) {
        // Without a filter on data, Delta picks any file for a limit. With one, Spark reads the largest first.
        return valuesOf(rows)
                .where(functions.pmod(functions.col("value"), lit(2)).geq(0))
                .limit(HEAD_ROWS)
                .collectAsList();
    }

    /** A cheap guess that the lead alone tells rows apart, and that its values lie close together. */
    boolean seemsDense(List<Long> head, long expectedRows) {
        LongSummaryStatistics leads =
                head.stream().mapToLong(this::leadOf).distinct().summaryStatistics();
        return leads.getCount() >= HEAD_ROWS - 1
                && (double) leads.getMax() - (double) leads.getMin()
                        < Math.min(NumberBitmaps.MOST_SPAN, (double) MOST_SPAN_PER_ROW * expectedRows);
    }

    Ordinal leadAlone() {
        return new Ordinal(lead, null);
    }

    /** A cheap guess: the first rows ascend, and file statistics place one of their keys in few files. */
    boolean seemsToOrder(Dataset<Row> rows, List<Long> head) {
        return head.size() == HEAD_ROWS
                && IntStream.range(1, HEAD_ROWS).allMatch(index -> head.get(index - 1) < head.get(index))
                && InputFiles.of(rows.where(lead.column().equalTo(leadOf(head.get(HEAD_ROWS / 2)))))
                        .filter(files -> files.size() <= MOST_FILES_PER_VALUE)
                        .isPresent();
    }

    /** At least the rows whose ordinals lie in these ranges, in a form that Delta can prune with. */
    Column covering(Dataset<Row> rows, List<KeyRange> ranges) {
        if (leadOf(ranges.get(0).first()) == leadOf(NONE)) {
            return lit(true);
        }
        Map<Boolean, List<KeyRange>> bySingleValue =
                ranges.stream().collect(partitioningBy(range -> leadOf(range.first()) == leadOf(range.last())));
        if (ranges.size() > NumberBitmaps.MOST_REPEATS
                || Objects.requireNonNull(bySingleValue.get(false)).size() > MOST_RANGES) {
            return covering(rows, List.of(ranges.stream().reduce(KeyRange::and).orElseThrow()));
        }
        Column single = WholeNumbers.oneOf(
                rows,
                lead,
                Objects.requireNonNull(bySingleValue.get(true)).stream()
                        .map(range -> leadOf(range.first()))
                        .distinct()
                        .toList());
        return Objects.requireNonNull(bySingleValue.get(false)).stream()
                .map(range -> lead.column().between(leadOf(range.first()), leadOf(range.last())))
                .reduce(single, Column::or);
    }

    private long leadOf(long ordinal) {
        return second == null ? ordinal : ordinal >> SECOND_BITS;
    }
}
