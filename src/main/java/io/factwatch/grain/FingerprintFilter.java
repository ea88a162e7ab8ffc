package io.factwatch.grain;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;

/**
 * A Bloom filter whose bits for one fingerprint lie in one word, so that a test is one memory access. It lets the keys
 * of a slice be looked for among the older rows without shuffling those.
 */
final class FingerprintFilter implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int FINGERPRINTS_PER_WORD = 4;

    /** Keeps a filter within 16 MB. A larger slice is proven together with the table. */
    static final long MOST_FINGERPRINTS = 8_000_000;

    private final long[] words;

    private FingerprintFilter(long[] words) {
        this.words = words;
    }

    static FingerprintFilter everything() {
        return new FingerprintFilter(new long[] {-1L});
    }

    /** An empty filter with room for about {@code count} fingerprints. */
    static FingerprintFilter sizedFor(long count) {
        return new FingerprintFilter(new long[Integer.highestOneBit((int) (count / FINGERPRINTS_PER_WORD) + 1) * 2]);
    }

    /** The filter of the given fingerprints, of which there are about {@code count}. */
    static FingerprintFilter of(Dataset<Long> fingerprints, long count) {
        MapPartitionsFunction<Long, byte[]> build =
                input -> List.of(sizedFor(count).bytesWith(input)).iterator();
        FingerprintFilter filter = sizedFor(count);
        fingerprints
                .coalesce(8)
                .mapPartitions(build, Encoders.BINARY())
                .collectAsList()
                .forEach(filter::merge);
        return filter;
    }

    /** The filter of those fingerprints whose places are {@code wanted}. */
    static FingerprintFilter of(long[] fingerprints, IntPredicate wanted) {
        FingerprintFilter filter = sizedFor(fingerprints.length);
        for (int place = 0; place < fingerprints.length; place++) {
            if (wanted.test(place)) {
                filter.add(fingerprints[place]);
            }
        }
        return filter;
    }

    private void add(long fingerprint) {
        words[wordOf(fingerprint)] |= bitsOf(fingerprint);
    }

    /** Adds fingerprints, and returns the filter in the form that {@link #merge} reads. */
    byte[] bytesWith(Iterator<Long> fingerprints) {
        fingerprints.forEachRemaining(this::add);
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
        bytes.asLongBuffer().put(words);
        return bytes.array();
    }

    void merge(byte[] other) {
        ByteBuffer bytes = ByteBuffer.wrap(other);
        Arrays.setAll(words, index -> words[index] | bytes.getLong(index * Long.BYTES));
    }

    void retain(LongBatch fingerprints) {
        if (words.length > 1) {
            fingerprints.retain(this::mightContain);
        }
    }

    boolean mightContain(long fingerprint) {
        long bits = bitsOf(fingerprint);
        return (words[wordOf(fingerprint)] & bits) == bits;
    }

    private int wordOf(long fingerprint) {
        return (int) (fingerprint >>> 24) & (words.length - 1);
    }

    private static long bitsOf(long fingerprint) {
        return 1L << fingerprint | 1L << (fingerprint >>> 6) | 1L << (fingerprint >>> 12) | 1L << (fingerprint >>> 18);
    }
}
