package io.factwatch.delta;

import java.time.Instant;

/**
 * One entry of a table's history.
 *
 * @param changedData whether it added or removed rows
 * @param identity differs between commits of the same version number
 */
public record Commit(long version, Instant time, String operation, boolean changedData, String identity) {}
