package io.factwatch.delta;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.apache.spark.sql.functions.bool_or;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.unix_date;
import static org.apache.spark.sql.functions.unix_micros;

import io.factwatch.common.Field;
import io.factwatch.common.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Finds the bounds of some rows by reading them, where no file statistics are at hand. */
final class RowBounds {
    private RowBounds() {}

    /** A box for each day of the first field with a time, which keeps a few late rows from standing for all days in between. */
    static List<Region.Box> byDay(Dataset<Row> rows, List<Field> fields) {
        return byKind(rows, lit(""), fields).getOrDefault("", List.of());
    }

    /** The same for each value of the text {@code kind}. */
    static Map<String, List<Region.Box>> byKind(Dataset<Row> rows, Column kind, List<Field> fields) {
        Column day = fields.stream()
                .filter(field -> field.kind().isTemporal())
                .findFirst()
                .map(field -> unix_date(field.column().cast("date")))
                .orElse(lit(true));
        Column[] aggregates = fields.stream()
                .flatMap(field -> Stream.of(
                        functions.min(comparable(field)),
                        functions.max(comparable(field)),
                        bool_or(field.column().isNull())))
                .toArray(Column[]::new);
        return rows.groupBy(kind, day).agg(functions.count(lit(1)), aggregates).collectAsList().stream()
                .collect(groupingBy(row -> row.getString(0), mapping(row -> box(fields, row), toList())));
    }

    private static Column comparable(Field field) {
        return switch (field.kind()) {
            case DATE -> unix_date(field.column()).cast("long");
            case TIMESTAMP -> unix_micros(field.column());
            case TIMESTAMP_NTZ -> Times.wallMicros(field.column());
            case STRING -> field.column();
            default -> field.column().cast("long");
        };
    }

    private static Region.Box box(List<Field> fields, Row row) {
        Map<Field, Bounds> box = new HashMap<>();
        for (int index = 0; index < fields.size(); index++) {
            Field field = fields.get(index);
            Object min = row.get(3 * index + 3);
            Object max = row.get(3 * index + 4);
            boolean nulls = row.getBoolean(3 * index + 5);
            if (min instanceof String low && max instanceof String high) {
                Bounds.ofText(low, high, nulls).ifPresent(bounds -> box.put(field, bounds));
            } else {
                box.put(field, new Bounds(min, max, nulls));
            }
        }
        return new Region.Box(box, row.getLong(2));
    }
}
