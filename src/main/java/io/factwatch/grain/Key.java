package io.factwatch.grain;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import io.factwatch.common.Field;
import io.factwatch.common.ValueKind;
import io.factwatch.common.Words;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The columns that should tell rows apart. Keys are equal as GROUP BY has it, so NULL equals NULL. */
public record Key(List<Field> fields) {
    private static final long NULL_MARK = 0x6A09E667F3BCC908L;

    public static Key resolve(StructType schema, List<String> names) {
        return new Key(names.stream().map(name -> Field.resolve(schema, name)).toList());
    }

    /** Equal for equal keys, provided that the key {@link #isHashable}. */
    public Column fingerprint() {
        // xxhash64 skips NULLs, so a mark says where each one stood.
        Stream<Column> marks = IntStream.range(0, fields.size())
                .mapToObj(index -> when(fields.get(index).column().isNull(), NULL_MARK + index));
        return xxhash64(Stream.concat(marks, fields.stream().map(Field::column)).toArray(Column[]::new));
    }

    /** Spark hashes a collated string by its bytes, so keys that GROUP BY calls equal would hash apart. */
    public boolean isHashable() {
        return fields.stream().allMatch(field -> isHashable(field.type()));
    }

    private static boolean isHashable(DataType type) {
        if (type instanceof StructType struct) {
            return Arrays.stream(struct.fields()).allMatch(field -> isHashable(field.dataType()));
        }
        return type instanceof ArrayType array
                ? isHashable(array.elementType())
                : ValueKind.of(type) != ValueKind.OTHER;
    }

    /** Whether different keys share a fingerprint only by chance. NULLs inside structs and arrays are not marked. */
    public boolean isFlat() {
        return fields.stream().noneMatch(field -> field.kind() == ValueKind.OTHER);
    }

    public Column anyPartNull() {
        return fields.stream()
                .map(field -> field.column().isNull())
                .reduce(Column::or)
                .orElseThrow();
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    public String definition() {
        return fields.stream().map(Field::definition).collect(joining(","));
    }

    /** The key as a sentence shows it. */
    public String label() {
        return "(" + Words.list(names(), 6) + ")";
    }

    public String text() {
        return String.join(", ", names());
    }
}
