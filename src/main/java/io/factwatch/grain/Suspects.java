package io.factwatch.grain;

import java.time.LocalDate;
import org.apache.spark.sql.Column;
import org.jspecify.annotations.Nullable;

/**
 * Duplicates whose cause is worth looking for.
 *
 * @param rows the condition on the rows that were compared
 * @param day the day of the verdict, or null for the table as a whole
 * @param currentVersions whether the rows are the current versions of a Type 2 dimension, which are expected to differ
 */
public record Suspects(Key key, Column rows, @Nullable LocalDate day, Duplicates found, boolean currentVersions) {
    public Suspects(Key key, Column rows, @Nullable LocalDate day, Duplicates found) {
        this(key, rows, day, found, false);
    }
}
