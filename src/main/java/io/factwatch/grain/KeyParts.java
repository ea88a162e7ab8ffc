package io.factwatch.grain;

import static org.apache.spark.sql.functions.unix_date;
import static org.apache.spark.sql.functions.unix_micros;

import io.factwatch.common.Times;
import io.factwatch.common.ValueKind;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.HexFormat;
import org.apache.spark.sql.Column;
import org.jspecify.annotations.Nullable;

/** Carries the parts of a key as longs and bytes, and shows them as text. */
final class KeyParts {
    private KeyParts() {}

    /** Whether equal keys, and only those, have equal carriers. */
    static boolean areExact(Key key) {
        return key.fields().stream()
                .noneMatch(field -> field.kind() == ValueKind.FLOATING || field.kind() == ValueKind.OTHER);
    }

    static boolean isLong(ValueKind kind) {
        return kind == ValueKind.INTEGER || kind == ValueKind.DATE || kind == ValueKind.TIMESTAMP;
    }

    static Column carrier(ValueKind kind, Column part) {
        return switch (kind) {
            case INTEGER -> part.cast("long");
            case DATE -> unix_date(part).cast("long");
            case TIMESTAMP -> unix_micros(part);
            case BINARY -> part;
            case DECIMAL, FLOATING, BOOLEAN, TIMESTAMP_NTZ, STRING, OTHER ->
                part.cast("string").cast("binary");
        };
    }

    static @Nullable String show(ValueKind kind, @Nullable Object carrier) {
        if (carrier == null) {
            return null;
        }
        return switch (kind) {
            case INTEGER -> carrier.toString();
            case DATE -> LocalDate.ofEpochDay((Long) carrier).toString();
            case TIMESTAMP -> Times.instant((Long) carrier).toString();
            case BINARY -> HexFormat.of().formatHex((byte[]) carrier);
            case DECIMAL, FLOATING, BOOLEAN, TIMESTAMP_NTZ, STRING, OTHER ->
                new String((byte[]) carrier, StandardCharsets.UTF_8);
        };
    }
}
