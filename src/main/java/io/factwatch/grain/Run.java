package io.factwatch.grain;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/**
 * Neighbouring rows whose {@link Ordinal}s lie from {@code first} to {@code last}.
 *
 * @param ascending whether each is greater than the one before, so that no two of these rows share a key
 */
record Run(long first, long last, long rows, boolean ascending) {
    static final int BYTES = 3 * Long.BYTES + 1;

    void writeTo(ByteBuffer bytes) {
        bytes.putLong(first).putLong(last).putLong(rows).put((byte) (ascending ? 1 : 0));
    }

    static List<Run> read(List<byte[]> reports) {
        List<Run> runs = new ArrayList<>();
        for (byte[] report : reports) {
            ByteBuffer bytes = ByteBuffer.wrap(report);
            while (bytes.hasRemaining()) {
                runs.add(new Run(bytes.getLong(), bytes.getLong(), bytes.getLong(), bytes.get() == 1));
            }
        }
        return runs;
    }

    /** The ranges that can hold a duplicate, in order and apart, each with a guess at its rows. */
    static List<Run> contested(List<Run> runs) {
        Deque<Run> contested = new ArrayDeque<>();
        Run furthest = null;
        for (Run run :
                runs.stream().sorted(Comparator.comparingLong(Run::first)).toList()) {
            if (!run.ascending) {
                add(contested, run);
            } else if (furthest != null && run.first <= furthest.last) {
                long last = Math.min(run.last, furthest.last);
                add(
                        contested,
                        new Run(
                                run.first,
                                last,
                                run.rowsWithin(run.first, last) + furthest.rowsWithin(run.first, last),
                                false));
            }
            furthest = furthest == null || run.last > furthest.last ? run : furthest;
        }
        return List.copyOf(contested);
    }

    private static void add(Deque<Run> contested, Run range) {
        contested.add(
                contested.isEmpty() || contested.getLast().last < range.first
                        ? range
                        : contested.removeLast().and(range));
    }

    Run and(Run other) {
        return new Run(Math.min(first, other.first), Math.max(last, other.last), rows + other.rows, false);
    }

    private long rowsWithin(long from, long to) {
        return (long) Math.ceil(rows * (((double) to - (double) from + 1) / ((double) last - (double) first + 1)));
    }
}
