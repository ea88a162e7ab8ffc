package io.factwatch.delta;

import java.util.Map;

/**
 * A version that was read.
 *
 * @param commit tells that commit from the same version number of a table that was dropped and created again
 * @param columns the type of each top-level column
 */
public record Bookmark(long version, String commit, Map<String, String> columns) {}
