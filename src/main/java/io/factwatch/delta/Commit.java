package io.factwatch.delta;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a table's history.
 *
 * @param changedData whether it added or removed rows
 * @param identity differs between commits of the same version number
 * @param job the job that made it, where the writer recorded one
 */
public record Commit(
        long version,
        Instant time,
        String operation,
        boolean changedData,
        String identity,
        @Nullable String job) {}
