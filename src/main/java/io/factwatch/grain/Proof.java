package io.factwatch.grain;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.factwatch.delta.Bookmark;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The duplicates of one key at one version of a table.
 *
 * @param bookmark null if the version is not pinned, or if the proof is of a slice that the user named
 * @param gap a sentence on which rows were not compared, or null if the verdict holds for the whole table
 * @param read what was read and why
 * @param index the stored fingerprints of that version, if there are any
 */
public record Proof(
        @Nullable Bookmark bookmark,
        Duplicates duplicates,
        ProofScope coverage,
        @Nullable String gap,
        String read,
        @Nullable KeyIndex index) {
    Proof(@Nullable Bookmark bookmark, Duplicates duplicates, ProofScope coverage, @Nullable String gap, String read) {
        this(bookmark, duplicates, coverage, gap, read, null);
    }

    /** Version 0.1.0 stored no coverage, and its two sentences are all that tells its partial proofs apart. */
    @JsonCreator
    static Proof stored(
            @JsonProperty("bookmark") @Nullable Bookmark bookmark,
            @JsonProperty("duplicates") Duplicates duplicates,
            @JsonProperty("coverage") @Nullable ProofScope coverage,
            @JsonProperty("gap") @Nullable String gap,
            @JsonProperty("read") String read,
            @JsonProperty("index") @Nullable KeyIndex index) {
        if (coverage != null) {
            return new Proof(bookmark, duplicates, coverage, gap, read, index);
        }
        ProofScope released = gap == null
                ? ProofScope.WHOLE_TABLE
                : gap.startsWith("scope = slice") ? ProofScope.EACH_LOAD : ProofScope.RECENT_DAYS;
        return new Proof(bookmark, duplicates, released, gap, read);
    }

    /** What a later run needs of it. */
    public Proof toStore() {
        return new Proof(bookmark, duplicates.withoutSamples(), coverage, gap, "", index);
    }

    /** With the index of an earlier proof, if that was of the same version and came to the same answer. */
    public Proof keepingIndexOf(@Nullable Proof earlier) {
        return earlier != null
                        && Objects.equals(bookmark, earlier.bookmark)
                        && duplicates.keys() == earlier.duplicates.keys()
                ? with(earlier.index)
                : this;
    }

    Proof with(@Nullable KeyIndex other) {
        return new Proof(bookmark, duplicates, coverage, gap, read, other);
    }
}
