package io.factwatch.common;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A column, or a field nested in structs, as the table spells it. */
public record Field(List<String> path, DataType type) {

    /** Finds a name as Spark would, whatever its letter case. A column whose own name has dots needs no backticks. */
    public static Optional<Field> find(StructType schema, String name) {
        return find(schema, List.of(name)).or(() -> find(schema, Sql.nameParts(name)));
    }

    private static Optional<Field> find(StructType schema, List<String> parts) {
        List<String> path = new ArrayList<>();
        DataType type = schema;
        for (String part : parts) {
            StructField[] fields = type instanceof StructType struct ? struct.fields() : new StructField[0];
            Optional<StructField> match = Arrays.stream(fields)
                    .filter(field -> field.name().equalsIgnoreCase(part))
                    .min(Comparator.comparing(field -> !field.name().equals(part)));
            if (match.isEmpty()) {
                return Optional.empty();
            }
            path.add(match.get().name());
            type = match.get().dataType();
        }
        return path.isEmpty() ? Optional.empty() : Optional.of(new Field(List.copyOf(path), type));
    }

    public static Field resolve(StructType schema, String name) {
        return find(schema, name)
                .orElseThrow(() -> new FactwatchException("the table has no column " + name + "."
                        + Words.suggestion(
                                name, all(schema).stream().map(Field::name).toList())));
    }

    /** Every column, each struct followed by its fields. */
    public static List<Field> all(StructType schema) {
        List<Field> fields = new ArrayList<>();
        addAll(schema, List.of(), fields);
        return fields;
    }

    private static void addAll(StructType struct, List<String> parent, List<Field> fields) {
        for (StructField field : struct.fields()) {
            List<String> path =
                    Stream.concat(parent.stream(), Stream.of(field.name())).toList();
            fields.add(new Field(path, field.dataType()));
            if (field.dataType() instanceof StructType nested) {
                addAll(nested, path, fields);
            }
        }
    }

    public String name() {
        return path.stream()
                .map(part -> part.contains(".") && path.size() > 1 ? Sql.identifier(part) : part)
                .collect(joining("."));
    }

    public Column column() {
        return col(Sql.identifier(path));
    }

    /** Names this field in stored state, where a change of letter case is no change. */
    public String definition() {
        return Sql.identifier(path).toLowerCase(Locale.ROOT);
    }

    public ValueKind kind() {
        return ValueKind.of(type);
    }
}
