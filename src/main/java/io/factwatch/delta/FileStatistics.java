package io.factwatch.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.Times;
import io.factwatch.common.ValueKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the bounds of a file from its add or remove action. Whatever is missing or doubtful stays open. */
final class FileStatistics {
    /** Writers disagree on calendars and zone offsets before these. */
    private static final long OLDEST_TRUSTED_DAY = LocalDate.of(1600, 1, 1).toEpochDay();

    private static final long OLDEST_TRUSTED_MICROS = Times.micros(Instant.parse("1980-01-01T00:00:00Z"));
    private static final long MICROS_CUT_OFF = 1_000;

    private final Map<Field, String> storedNames = new HashMap<>();

    /** With column mapping, statistics go by physical names, which only the table's metadata knows. */
    FileStatistics(JsonNode metadata, List<Field> fields) {
        boolean mapped = !metadata.path("configuration")
                .path("delta.columnMapping.mode")
                .asText("none")
                .equals("none");
        for (JsonNode column : Json.read(metadata.path("schemaString").asText(), JsonNode.class)
                .path("fields")) {
            String name = column.path("name").asText();
            String stored = mapped
                    ? column.path("metadata")
                            .path("delta.columnMapping.physicalName")
                            .asText(name)
                    : name;
            fields.stream()
                    .filter(field -> field.path().equals(List.of(name)))
                    .forEach(field -> storedNames.put(field, stored));
        }
    }

    /** Empty for a file without rows. */
    Optional<Region.Box> box(JsonNode action) {
        JsonNode statistics =
                Json.read(action.path("stats").isTextual() ? action.get("stats").asText() : "{}", JsonNode.class);
        long rows = statistics.path("numRecords").asLong(Region.Box.USUAL_ROWS);
        if (rows == 0) {
            return Optional.empty();
        }
        Map<Field, Bounds> box = new HashMap<>();
        storedNames.forEach((field, name) -> {
            JsonNode partition = action.path("partitionValues").get(name);
            (partition != null ? ofPartition(field, partition) : ofStatistics(field, name, statistics))
                    .ifPresent(bounds -> box.put(field, bounds));
        });
        return Optional.of(new Region.Box(box, rows));
    }

    private static Optional<Bounds> ofPartition(Field field, JsonNode value) {
        if (value.isNull() || value.asText().isEmpty()) {
            return field.kind() == ValueKind.STRING
                    ? Optional.of(new Bounds("", "", true))
                    : Optional.of(Bounds.ONLY_NULL);
        }
        // A timestamp partition is written in the writer's unrecorded zone.
        return field.kind() == ValueKind.TIMESTAMP
                ? Optional.empty()
                : between(field.kind(), value.asText(), value.asText(), false);
    }

    private static Optional<Bounds> ofStatistics(Field field, String name, JsonNode statistics) {
        long nulls = statistics.path("nullCount").path(name).asLong(-1);
        JsonNode min = statistics.path("minValues").path(name);
        JsonNode max = statistics.path("maxValues").path(name);
        if ((min.isTextual() && max.isTextual()) || (min.isIntegralNumber() && max.isIntegralNumber())) {
            return between(field.kind(), min.asText(), max.asText(), nulls != 0);
        }
        boolean onlyNull = nulls > 0 && nulls == statistics.path("numRecords").asLong(-1);
        return onlyNull ? Optional.of(Bounds.ONLY_NULL) : Optional.empty();
    }

    private static Optional<Bounds> between(ValueKind kind, String min, String max, boolean nulls) {
        if (kind == ValueKind.STRING) {
            return Bounds.ofText(min, max, nulls);
        }
        try {
            long low = number(kind, min);
            long high = number(kind, max);
            return switch (kind) {
                case INTEGER -> Optional.of(new Bounds(low, high, nulls));
                case DATE -> low < OLDEST_TRUSTED_DAY ? Optional.empty() : Optional.of(new Bounds(low, high, nulls));
                default ->
                    low < OLDEST_TRUSTED_MICROS
                            ? Optional.empty()
                            : Optional.of(new Bounds(low, high + MICROS_CUT_OFF - 1, nulls));
            };
        } catch (NumberFormatException | DateTimeException unreadable) {
            return Optional.empty();
        }
    }

    private static long number(ValueKind kind, String text) {
        return switch (kind) {
            case DATE -> LocalDate.parse(text).toEpochDay();
            case TIMESTAMP -> Times.micros(OffsetDateTime.parse(text).toInstant());
            case TIMESTAMP_NTZ -> Times.wallMicros(LocalDateTime.parse(text.replace(' ', 'T')));
            default -> Long.parseLong(text);
        };
    }
}
