package io.factwatch.measure;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Field;
import io.factwatch.common.Json;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.jspecify.annotations.Nullable;

/**
 * Which rows a measure is taken over, and how they are split into segments.
 *
 * @param where SQL that the user wrote, or null for all rows
 */
public record Scope(@Nullable String where, List<Split> by) {
    public static final Scope ALL = of(null);
    /** The segment of a scope that is not split. */
    public static final String UNSPLIT = "";
    /** The most values that the columns in {@code by} may have together. */
    public static final int MOST_SEGMENTS = 1_000;

    private static final String SEPARATOR = "\u001f";
    private static final Pattern NEEDS_QUOTES = Pattern.compile("|NULL|\".*|.*(, |\\p{Cntrl}).*", Pattern.DOTALL);

    /** One thing to split by. A {@code bounded} one has few values by nature, and does not count as segments. */
    public record Split(String name, String definition, Column column, boolean bounded) {
        public static Split of(Field field) {
            return new Split(field.name(), field.definition(), field.column(), false);
        }
    }

    /** The rows that meet {@code where}, not split. */
    public static Scope of(@Nullable String where) {
        return new Scope(where, List.of());
    }

    public Scope and(Split split) {
        return new Scope(where, Stream.concat(by.stream(), Stream.of(split)).toList());
    }

    public Column filter() {
        return where == null ? lit(true) : expr(where);
    }

    public String splitDefinition() {
        return by.stream().map(Split::definition).collect(joining(","));
    }

    public String definition() {
        return Json.write(Arrays.asList(where, splitDefinition()));
    }

    /** A row's segment as an array of text. */
    Column segmentValues() {
        return array(by.stream().map(split -> split.column().cast("string")).toArray(Column[]::new))
                .cast("array<string>");
    }

    /** Different values give different segments, also NULL and the text "NULL". */
    static String segment(List<@Nullable String> values) {
        return values.stream()
                .map(value ->
                        value == null ? "NULL" : NEEDS_QUOTES.matcher(value).matches() ? Json.write(value) : value)
                .collect(joining(SEPARATOR));
    }

    /** The segment that this one lies in, without the last split. */
    public static String parent(String segment) {
        return segment.substring(0, Math.max(0, segment.lastIndexOf(SEPARATOR)));
    }

    /** How many splits a segment has values for. */
    public static int depth(String segment) {
        return segment.equals(UNSPLIT) ? 0 : segment.split(SEPARATOR, -1).length;
    }

    public static String lastValue(String segment) {
        return segment.substring(segment.lastIndexOf(SEPARATOR) + 1);
    }

    /** The segment as the metrics table shows it. */
    public static @Nullable String label(String segment) {
        return segment.equals(UNSPLIT) ? null : segment.replace(SEPARATOR, ", ");
    }
}
