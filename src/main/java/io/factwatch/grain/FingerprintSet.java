package io.factwatch.grain;

import java.util.Arrays;
import java.util.function.LongConsumer;

/** An open-addressed set of fingerprints. They are hashes already, so their low bits are the slot. */
final class FingerprintSet {
    private static final int SPARSE_UP_TO = 1 << 18;

    private long[] slots = new long[1 << 12];
    private int size;
    private boolean hasZero;

    void clear() {
        Arrays.fill(slots, 0);
        size = 0;
        hasZero = false;
    }

    /** Adds the fingerprints of a block, and reports those that were there already. */
    void addAll(byte[] block, LongConsumer repeated) {
        size += block.length / Long.BYTES;
        // Collisions cost mispredicted branches, so a table that fits the cache is kept sparser.
        while (size > slots.length / (slots.length < SPARSE_UP_TO ? 4 : 2)) {
            grow();
        }
        for (int offset = Blocks.HEADER; offset < block.length; offset += Long.BYTES) {
            long fingerprint = Blocks.getLong(block, offset);
            if (fingerprint == 0 ? !addZero() : !add(slots, fingerprint)) {
                repeated.accept(fingerprint);
                size--;
            }
        }
    }

    private boolean addZero() {
        boolean added = !hasZero;
        hasZero = true;
        return added;
    }

    private static boolean add(long[] slots, long fingerprint) {
        int mask = slots.length - 1;
        int slot = (int) fingerprint & mask;
        while (slots[slot] != 0) {
            if (slots[slot] == fingerprint) {
                return false;
            }
            slot = (slot + 1) & mask;
        }
        slots[slot] = fingerprint;
        return true;
    }

    private void grow() {
        long[] larger = new long[slots.length * 2];
        for (long fingerprint : slots) {
            if (fingerprint != 0) {
                add(larger, fingerprint);
            }
        }
        slots = larger;
    }
}
