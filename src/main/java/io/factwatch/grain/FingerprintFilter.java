package io.factwatch.grain;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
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

    /** The filter of the given fingerprints, of which there are about {@code count}. */
    static FingerprintFilter of(Dataset<Long> fingerprints, long count) {
        int size = Integer.highestOneBit((int) (count / FINGERPRINTS_PER_WORD) + 1) * 2;
        MapPartitionsFunction<Long, byte[]> build = input -> {
            FingerprintFilter filter = new FingerprintFilter(new long[size]);
            input.forEachRemaining(fingerprint -> filter.words[filter.wordOf(fingerprint)] |= bitsOf(fingerprint));
            ByteBuffer bytes = ByteBuffer.allocate(size * Long.BYTES);
            bytes.asLongBuffer().put(filter.words);
            return List.of(bytes.array()).iterator();
        };
        long[] words = new long[size];
        for (byte[] part :
                fingerprints.coalesce(8).mapPartitions(build, Encoders.BINARY()).collectAsList()) {
            ByteBuffer bytes = ByteBuffer.wrap(part);
            Arrays.setAll(words, index -> words[index] | bytes.getLong(index * Long.BYTES));
        }
        return new FingerprintFilter(words);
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
