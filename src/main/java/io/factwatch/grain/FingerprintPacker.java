package io.factwatch.grain;

import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.api.java.function.MapPartitionsFunction;

/** The map side of the search for candidates. Its closing note holds the rows it read and whether it gave up. */
record FingerprintPacker(Layout layout) implements MapPartitionsFunction<Long, byte[]> {
    private static final int RECENT = 2_048;
    private static final int ROWS_PER_STEP = 4_096;

    /** This many keys that repeat close together, this early, mean more candidates than are worth confirming. */
    private static final int DENSE_REPEATS = 16;

    private static final int EARLY_ROWS = 500_000;

    @Override
    public Iterator<byte[]> call(Iterator<Long> fingerprints) {
        return new Blocks(layout) {
            private final long[] recent = new long[RECENT];
            /** A key is sent at most twice in a row of repeats, so one that covers half the table skews nothing. */
            private final long[] sentTwice = new long[RECENT];

            private long rows;
            private int repeats;

            {
                // No fingerprint lands in a slot that it does not belong to, so these match nothing.
                Arrays.setAll(recent, slot -> slot + 1L);
                Arrays.setAll(sentTwice, slot -> slot + 1L);
            }

            @Override
            boolean pack() {
                int taken = 0;
                for (; taken < ROWS_PER_STEP && fingerprints.hasNext(); taken++) {
                    offer(fingerprints.next());
                }
                rows += taken;
                boolean dense = repeats >= DENSE_REPEATS && rows <= EARLY_ROWS;
                if (dense || taken < ROWS_PER_STEP) {
                    note(rows, dense ? 1 : 0);
                    return false;
                }
                return true;
            }

            private void offer(long fingerprint) {
                int slot = (int) fingerprint & (RECENT - 1);
                if (recent[slot] != fingerprint) {
                    recent[slot] = fingerprint;
                    append(fingerprint);
                } else if (sentTwice[slot] != fingerprint) {
                    sentTwice[slot] = fingerprint;
                    repeats++;
                    append(fingerprint);
                }
            }
        };
    }
}
