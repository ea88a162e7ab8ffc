package io.factwatch.grain;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;

/** Packs records into blocks of bytes, each headed by its bucket, and hands out the full ones. */
abstract class Blocks implements Iterator<byte[]> {
    static final int HEADER = Integer.BYTES;
    /** The bucket of a task's closing note, which sorts after every real one. */
    static final int NOTE = -1;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final byte[] UNOPENED = {};
    private static final int STAGE_BYTES = 248;

    private final Layout layout;
    private final byte[][] open;
    private final int[] used;
    private final Queue<byte[]> full = new ArrayDeque<>();

    /** Records gather here first: writing each straight to one of a thousand blocks misses the cache every time. */
    private final byte[] staged;

    private final int[] stagedBytes;
    private boolean drained;

    Blocks(Layout layout) {
        this.layout = layout;
        open = new byte[layout.buckets()][];
        used = new int[layout.buckets()];
        staged = new byte[layout.buckets() * STAGE_BYTES];
        stagedBytes = new int[layout.buckets()];
        Arrays.fill(open, UNOPENED);
    }

    /** Appends some more input, and says whether any is left. */
    abstract boolean pack();

    final void append(long fingerprint) {
        int bucket = layout.bucketOf(fingerprint);
        setLong(staged, reserve(bucket, Long.BYTES), fingerprint);
    }

    private int reserve(int bucket, int length) {
        if (stagedBytes[bucket] + length > STAGE_BYTES) {
            unstage(bucket);
        }
        stagedBytes[bucket] += length;
        return bucket * STAGE_BYTES + stagedBytes[bucket] - length;
    }

    private void unstage(int bucket) {
        if (stagedBytes[bucket] > 0) {
            copy(bucket, staged, bucket * STAGE_BYTES, stagedBytes[bucket]);
            stagedBytes[bucket] = 0;
        }
    }

    /** Appends a record that starts with its fingerprint. */
    final void append(byte[] record, int length) {
        int bucket = layout.bucketOf(getLong(record, 0));
        if (length > STAGE_BYTES) {
            copy(bucket, record, 0, length);
        } else {
            System.arraycopy(record, 0, staged, reserve(bucket, length), length);
        }
    }

    final void note(long... values) {
        byte[] note = new byte[HEADER + values.length * Long.BYTES];
        setInt(note, 0, NOTE);
        for (int index = 0; index < values.length; index++) {
            setLong(note, HEADER + index * Long.BYTES, values[index]);
        }
        full.add(note);
    }

    private void copy(int bucket, byte[] source, int start, int length) {
        if (used[bucket] + length > open[bucket].length) {
            close(bucket);
            open[bucket] = new byte[HEADER + Math.max(length, layout.blockBytes())];
            setInt(open[bucket], 0, bucket);
            used[bucket] = HEADER;
        }
        System.arraycopy(source, start, open[bucket], used[bucket], length);
        used[bucket] += length;
    }

    private void close(int bucket) {
        if (used[bucket] > 0) {
            full.add(used[bucket] == open[bucket].length ? open[bucket] : Arrays.copyOf(open[bucket], used[bucket]));
        }
    }

    @Override
    public final boolean hasNext() {
        while (full.isEmpty() && !drained) {
            drained = !pack();
            for (int bucket = 0; drained && bucket < open.length; bucket++) {
                unstage(bucket);
                close(bucket);
                open[bucket] = UNOPENED;
            }
        }
        return !full.isEmpty();
    }

    @Override
    public final byte[] next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return full.remove();
    }

    static long getLong(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    static void setLong(byte[] bytes, int offset, long value) {
        LONGS.set(bytes, offset, value);
    }

    static int getInt(byte[] bytes, int offset) {
        return (int) INTS.get(bytes, offset);
    }

    static void setInt(byte[] bytes, int offset, int value) {
        INTS.set(bytes, offset, value);
    }
}
