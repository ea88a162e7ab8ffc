package io.factwatch.grain;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;

/**
 * Finds the whole numbers that occur twice, at one bit for each. It suits numbers that lie close together in any order,
 * such as those of an identity column, and gives up on others.
 */
final class NumberBitmaps {
    /** The most repeated numbers that are reported. */
    static final int MOST_REPEATS = 10_000;

    private static final int PAGE_BITS = 16;
    private static final int PAGE_BYTES = (1 << PAGE_BITS) / Byte.SIZE;

    /** With this many, a task holds at most 64 MB. */
    private static final int MOST_PAGES = 1 << 13;

    /** The widest span of numbers that one task can take. */
    static final long MOST_SPAN = (long) MOST_PAGES << PAGE_BITS;

    private static final int PAYLOAD = Blocks.HEADER + Long.BYTES;

    /** A task gives up once more than one row in this many repeats, beyond a few. */
    private static final int ROWS_PER_REPEAT = 1_000;

    private static final int FEW_REPEATS = 64;

    private NumberBitmaps() {}

    /** The map side. It gives a block for each page of numbers, and a note that holds its own report. */
    record Packer() implements Feed.Reader<Long> {
        @Override
        public Iterator<byte[]> read(Feed<Long> numbers) {
            long[][] pages = new long[MOST_PAGES][];
            long[] ids = new long[MOST_PAGES];
            Set<Long> repeated = new HashSet<>();
            LongBatch batch = new LongBatch();
            long rows = 0;
            boolean complete = true;
            for (boolean more = true; more && complete; ) {
                more = batch.refill(numbers);
                rows += batch.size();
                complete = mark(batch, pages, ids, repeated)
                        && repeated.size() <= Math.min(MOST_REPEATS, FEW_REPEATS + rows / ROWS_PER_REPEAT);
            }
            byte[] report = FingerprintProbe.Candidates.write(rows, complete, repeated);
            byte[] note = ByteBuffer.allocate(Blocks.HEADER + report.length)
                    .putInt(Blocks.NOTE)
                    .put(report)
                    .array();
            return Stream.concat(
                            Stream.of(note),
                            IntStream.range(0, complete ? MOST_PAGES : 0)
                                    .filter(slot -> pages[slot] != null)
                                    .mapToObj(slot -> block(ids[slot], BitSet.valueOf(pages[slot]))))
                    .iterator();
        }

        /** False if the numbers lie too far apart. */
        private static boolean mark(LongBatch batch, long[][] pages, long[] ids, Set<Long> repeated) {
            for (int index = 0; index < batch.size(); index++) {
                long number = batch.get(index);
                long id = number >> PAGE_BITS;
                int slot = (int) id & (MOST_PAGES - 1);
                if (pages[slot] == null) {
                    pages[slot] = new long[PAGE_BYTES / Long.BYTES];
                    ids[slot] = id;
                } else if (ids[slot] != id) {
                    return false;
                }
                long[] page = pages[slot];
                int word = (char) number / Long.SIZE;
                if ((page[word] & 1L << number) != 0) {
                    repeated.add(number);
                }
                page[word] |= 1L << number;
            }
            return true;
        }

        /** A page with few numbers lists them, at two bytes each. */
        private static byte[] block(long id, BitSet page) {
            int size = Math.min(PAGE_BYTES, page.cardinality() * Character.BYTES);
            ByteBuffer block = ByteBuffer.allocate(PAYLOAD + size)
                    .putInt((int) id & Integer.MAX_VALUE)
                    .putLong(id);
            if (size == PAGE_BYTES) {
                block.put(page.toByteArray());
            } else {
                page.stream().forEach(bit -> block.putChar((char) bit));
            }
            return block.array();
        }
    }

    /** The reduce side, for blocks in the order of their headers. Its reports are those of a {@link FingerprintProbe}. */
    record Merger() implements MapPartitionsFunction<byte[], byte[]> {
        @Override
        public Iterator<byte[]> call(Iterator<byte[]> blocks) {
            Map<Long, BitSet> seen = new HashMap<>();
            Set<Long> repeated = new HashSet<>();
            long rows = 0;
            boolean complete = true;
            int header = Blocks.NOTE;
            while (complete && blocks.hasNext()) {
                ByteBuffer block = ByteBuffer.wrap(blocks.next());
                int next = block.getInt();
                if (next != header) {
                    header = next;
                    seen.clear();
                }
                if (header == Blocks.NOTE) {
                    byte[] report = new byte[block.remaining()];
                    block.get(report);
                    FingerprintProbe.Candidates own = FingerprintProbe.Candidates.read(List.of(report));
                    rows += own.rows();
                    complete = own.complete();
                    repeated.addAll(own.fingerprints());
                } else {
                    long id = block.getLong();
                    BitSet page = page(block);
                    BitSet all = seen.computeIfAbsent(id, unused -> new BitSet());
                    if (all.intersects(page)) {
                        page.stream().filter(all::get).forEach(bit -> repeated.add(id << PAGE_BITS | bit));
                    }
                    all.or(page);
                }
                complete &= repeated.size() <= MOST_REPEATS;
            }
            return List.of(FingerprintProbe.Candidates.write(rows, complete, repeated))
                    .iterator();
        }

        private static BitSet page(ByteBuffer block) {
            if (block.remaining() == PAGE_BYTES) {
                return BitSet.valueOf(block);
            }
            BitSet page = new BitSet(1 << PAGE_BITS);
            while (block.hasRemaining()) {
                page.set(block.getChar());
            }
            return page;
        }
    }
}
