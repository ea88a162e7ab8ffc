package io.factwatch.delta;

import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Conditions;
import io.factwatch.common.Field;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Selects rows by some values of an integer column, so that the files and pages between those values are skipped. */
public final class WholeNumbers {
    /** Beyond this many, planning costs more than skipping saves. */
    private static final int MOST_TOLD_APART = 128;

    private WholeNumbers() {}

    public static Column oneOf(Dataset<Row> rows, Field field, List<Long> values) {
        Column column = field.column();
        Object[] literals =
                values.stream().map(value -> lit(value).cast(field.type())).toArray();
        if (values.size() < 2 || values.size() > MOST_TOLD_APART) {
            return column.isin(literals);
        }
        // Delta and Parquet skip by IN as by one range from its least value to its greatest, so it only tests the rows.
        Column listed = column.bitwiseOR(column).isin(literals);
        // Parquet would decode its dictionary for each equality. A first term that adds no listed row stops that:
        // IS NULL, or where Spark would optimize it away, one that keeps the whole condition from Parquet.
        boolean nullable = rows.select(column).schema().fields()[0].nullable();
        Column first = nullable ? column.isNull() : listed.and(column.lt(Collections.min(values)));
        return listed.and(
                Conditions.anyOf(Stream.concat(Stream.of(first), values.stream().map(column::equalTo))
                        .toList()));
    }
}
