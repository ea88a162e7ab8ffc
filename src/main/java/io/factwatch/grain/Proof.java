package io.factwatch.grain;

import io.factwatch.delta.Bookmark;
import org.jspecify.annotations.Nullable;

/**
 * The duplicates of one key at one version of a table.
 *
 * @param bookmark null if the version is not pinned, or if the proof is of a slice that the user named
 * @param gap which rows were not compared, or null if the verdict holds for the whole table
 * @param read what was read and why
 */
public record Proof(
        @Nullable Bookmark bookmark,
        Duplicates duplicates,
        @Nullable String gap,
        String read) {
    /** What a later run needs of it. */
    public Proof toStore() {
        return new Proof(bookmark, duplicates.withoutSamples(), gap, "");
    }
}
