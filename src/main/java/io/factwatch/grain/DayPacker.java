package io.factwatch.grain;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Packs rows of a day and a fingerprint into blocks, each headed by its day. */
record DayPacker() implements Feed.Reader<Row> {
    /** Spark reads 4,096 values of a column at a time, so larger blocks would fill its memory. */
    static final int FINGERPRINTS_PER_BLOCK = 512;

    private static final int BLOCK_BYTES = Blocks.HEADER + FINGERPRINTS_PER_BLOCK * Long.BYTES;
    private static final int MOST_OPEN_DAYS = 4_096;

    static int sizeOf(byte[] block) {
        return block.length / Long.BYTES;
    }

    static long fingerprintAt(byte[] block, int index) {
        return Blocks.getLong(block, Blocks.HEADER + index * Long.BYTES);
    }

    /** The fingerprints of some blocks. */
    static Feed<Long> unpacking(Iterator<byte[]> blocks) {
        return sink -> {
            for (int taken = 0; taken < Feed.ROWS_PER_STEP / FINGERPRINTS_PER_BLOCK && blocks.hasNext(); taken++) {
                byte[] block = blocks.next();
                for (int index = 0; index < sizeOf(block); index++) {
                    sink.accept(fingerprintAt(block, index));
                }
            }
            return blocks.hasNext();
        };
    }

    @Override
    public Iterator<byte[]> read(Feed<Row> rows) {
        Packing packing = new Packing();
        return new Iterator<>() {
            private boolean more = true;

            @Override
            public boolean hasNext() {
                while (packing.full.isEmpty() && more) {
                    more = rows.step(row -> packing.add(row.getInt(0), row.getLong(1)));
                    if (!more) {
                        packing.finish();
                    }
                }
                return !packing.full.isEmpty();
            }

            @Override
            public byte[] next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return packing.full.remove();
            }
        };
    }

    /** The blocks of some fingerprints. */
    @SuppressWarnings("ByteBufferBackingArray") // Each buffer is allocated here, so its array is whole.
    static final class Packing {
        private final Queue<byte[]> full = new ArrayDeque<>();
        private final Map<Integer, ByteBuffer> open = new HashMap<>();
        private @Nullable ByteBuffer last;
        private int lastDay;

        void add(int day, long fingerprint) {
            ByteBuffer block = last;
            if (block == null || day != lastDay) {
                if (open.size() == MOST_OPEN_DAYS && !open.containsKey(day)) {
                    finish();
                }
                block = open.computeIfAbsent(
                        day,
                        first -> ByteBuffer.allocate(BLOCK_BYTES)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .putInt(first));
                last = block;
                lastDay = day;
            }
            if (!block.putLong(fingerprint).hasRemaining()) {
                full.add(block.array());
                open.remove(day);
                last = null;
            }
        }

        /** Closes the blocks that are not full, and returns all that have not been taken. */
        Collection<byte[]> finish() {
            open.values().forEach(block -> full.add(Arrays.copyOf(block.array(), block.position())));
            open.clear();
            last = null;
            return full;
        }
    }
}
