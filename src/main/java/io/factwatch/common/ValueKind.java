package io.factwatch.common;

import org.apache.spark.sql.types.DataType;

/** The families of Spark types that are handled alike. */
public enum ValueKind {
    INTEGER,
    DECIMAL,
    FLOATING,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    /** A string compared byte by byte. One with a collation is {@link #OTHER}. */
    STRING,
    BINARY,
    OTHER;

    public static ValueKind of(DataType type) {
        return switch (type.typeName().replaceFirst("\\(.*", "")) {
            case "byte", "short", "integer", "long" -> INTEGER;
            case "decimal" -> DECIMAL;
            case "float", "double" -> FLOATING;
            case "boolean" -> BOOLEAN;
            case "date" -> DATE;
            case "timestamp" -> TIMESTAMP;
            case "timestamp_ntz" -> TIMESTAMP_NTZ;
            case "string" -> STRING;
            case "binary" -> BINARY;
            default -> OTHER;
        };
    }

    public boolean isTemporal() {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMP_NTZ;
    }

    public boolean isNumeric() {
        return this == INTEGER || this == DECIMAL || this == FLOATING;
    }
}
