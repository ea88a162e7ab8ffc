package io.factwatch.grain;

import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** One step of a feed of longs. A tight loop over it overlaps the cache misses that single rows would each wait for. */
final class LongBatch implements Consumer<Long> {
    private final long[] values = new long[Feed.ROWS_PER_STEP];
    private int size;

    /** Replaces the values with the feed's next step, and says whether more may follow. */
    boolean refill(Feed<Long> feed) {
        size = 0;
        return feed.step(this);
    }

    @Override
    public void accept(Long value) {
        values[size++] = value;
    }

    void retain(LongPredicate wanted) {
        int kept = 0;
        for (int index = 0; index < size; index++) {
            values[kept] = values[index];
            kept += wanted.test(values[index]) ? 1 : 0;
        }
        size = kept;
    }

    int size() {
        return size;
    }

    long get(int index) {
        return values[index];
    }
}
