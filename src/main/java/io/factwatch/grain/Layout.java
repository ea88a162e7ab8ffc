package io.factwatch.grain;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.substring;

import java.io.Serializable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.functions;

/**
 * How fingerprints are spread for a given number of rows.
 *
 * @param bucketBits the top bits of a fingerprint that name its bucket
 * @param partitions how many tasks probe the buckets
 */
record Layout(int bucketBits, int partitions) implements Serializable {
    /** A bucket's probe table then stays in a core's cache. */
    private static final long ROWS_PER_BUCKET = 60_000;

    private static final long ROWS_PER_PARTITION = 4_000_000;
    private static final int MOST_BUCKET_BITS = 16;
    private static final int BUFFER_BYTES_PER_TASK = 8 << 20;
    private static final int SMALLEST_BLOCK = 1 << 10;
    private static final int LARGEST_BLOCK = 32 << 10;

    static Layout forRows(long rows) {
        int bits = Math.min(MOST_BUCKET_BITS, Long.SIZE - Long.numberOfLeadingZeros(rows / ROWS_PER_BUCKET));
        long partitions = Math.max(bits < 2 ? 1 : 2, (rows + ROWS_PER_PARTITION - 1) / ROWS_PER_PARTITION);
        return new Layout(bits, (int) Math.min(1L << bits, partitions));
    }

    int buckets() {
        return 1 << bucketBits;
    }

    int bucketOf(long fingerprint) {
        return (int) (fingerprint >>> 32 >>> (32 - bucketBits));
    }

    int blockBytes() {
        return Math.max(SMALLEST_BLOCK, Math.min(LARGEST_BLOCK, BUFFER_BYTES_PER_TASK >> bucketBits));
    }

    /** One task's part of a limit on all tasks together, with room for an uneven spread. */
    int shareOf(int limit) {
        return Math.min(limit, 2 * limit / partitions + 8);
    }

    /** Brings each bucket's blocks together, one bucket after another. The sort spills, so a task holds one bucket. */
    Dataset<byte[]> shuffle(Dataset<byte[]> blocks) {
        // Spark sorts a number by radix, where it would copy both blocks for each comparison of bytes.
        Column header = functions.hex(substring(col("value"), 1, Blocks.HEADER));
        return blocks.withColumn("bucket", functions.conv(header, 16, 10).cast("long"))
                .repartition(partitions, col("bucket"))
                .sortWithinPartitions("bucket")
                .select("value")
                .as(Encoders.BINARY());
    }
}
