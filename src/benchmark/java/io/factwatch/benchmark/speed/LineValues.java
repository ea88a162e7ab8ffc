package io.factwatch.benchmark.speed;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Computes each order line from its number, so that no load has to read the table. Each of {@code updates} is a
 * condition on that number, {@code id}, for the lines that one MERGE has changed.
 */
record LineValues(Keys keys, int rowsPerDay, List<String> updates) {
    static final LocalDate FIRST_DAY = LocalDate.of(2022, 1, 3);

    /** What tells lines apart. The random {@code uid} always does. */
    enum Keys {
        /** Four lines to an order. */
        TWO_INTEGERS,
        /** One of five countries, and an ascending order. */
        TEXT_AND_NUMBER,
        /** The same, but quick to write: {@code uid} is a BIGINT, and customers and amounts are constant. */
        LEAN
    }

    LineValues(Keys keys, int rowsPerDay) {
        this(keys, rowsPerDay, List.of());
    }

    LineValues updated(String condition) {
        return new LineValues(
                keys,
                rowsPerDay,
                Stream.concat(updates.stream(), Stream.of(condition)).toList());
    }

    /** Where {@code filled} is false, the columns outside the ascending key are constant. */
    Dataset<Row> of(Dataset<?> ids, boolean filled, int extraColumns) {
        boolean varied = filled && keys != Keys.LEAN;
        String random = keys == Keys.LEAN
                ? "xxhash64(id)"
                : "concat(lpad(hex(xxhash64(id)), 16, '0'), lpad(hex(xxhash64(id, 1)), 16, '0'))";
        String timesUpdated =
                updates.stream().map(condition -> " + int(" + condition + ")").collect(joining("", "0", ""));
        Stream<String> columns = Stream.of(
                (keys == Keys.TWO_INTEGERS ? "int(id DIV 4)" : "id") + " AS order_id",
                "int(id % 4) + 1 AS line_number",
                (filled ? random : "''") + " AS uid",
                "date_add(DATE'" + FIRST_DAY + "', int(id DIV " + rowsPerDay + ")) AS order_date",
                (varied ? "IF(id % 2 = 0, -1, int(id))" : "0") + " AS customer_id",
                (filled ? "element_at(array('DE', 'FR', 'NL', 'SE', 'US'), pmod(hash(id), 5) + 1)" : "'DE'")
                        + " AS country",
                "CAST(" + (varied ? "pmod(hash(id, 1), 9000)" : "1") + " + updated AS DECIMAL(9, 2)) AS amount",
                "IF(IF(updated = 0, id % 200, pmod(hash(id, updated), 20)) = 7, NULL, 1.1D) AS fx_rate");
        Stream<String> more =
                IntStream.range(0, extraColumns).mapToObj(index -> "int(id % " + (index + 2) + ") AS extra_" + index);
        return ids.selectExpr("id", timesUpdated + " AS updated")
                .selectExpr(Stream.concat(columns, more).toArray(String[]::new));
    }
}
