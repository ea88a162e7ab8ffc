package io.factwatch.grain;

import io.factwatch.common.Json;
import io.factwatch.common.ValueKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.apache.spark.api.java.function.MapPartitionsFunction;

/** The reduce side of counting real keys. Each task reports its {@link Duplicates} as JSON. */
record KeyTally(List<ValueKind> kinds, int mostListed, int mostSamples)
        implements MapPartitionsFunction<byte[], String> {

    @Override
    public Iterator<String> call(Iterator<byte[]> blocks) {
        Tally tally = new Tally();
        int bucket = Blocks.NOTE;
        while (blocks.hasNext()) {
            byte[] block = blocks.next();
            if (Blocks.getInt(block, 0) != bucket) {
                bucket = Blocks.getInt(block, 0);
                tally.closeBucket();
            }
            if (bucket == Blocks.NOTE) {
                tally.rows += Blocks.getLong(block, Blocks.HEADER);
            } else {
                tally.addAll(block);
            }
        }
        tally.closeBucket();
        return List.of(Json.write(tally.result())).iterator();
    }

    /** Holds the distinct keys of one bucket where they lie, in their blocks. */
    private final class Tally {
        private final List<byte[]> blocks = new ArrayList<>();
        private final Map<Long, Long> listed = new HashMap<>();
        private final PriorityQueue<Duplicates.Sample> samples =
                new PriorityQueue<>(Duplicates.MOST_COPIES_FIRST.reversed());
        /** Entry numbers, counted from 1. */
        private int[] slots = new int[1 << 12];
        /** For each entry, its block in the high half and its offset in the low half. */
        private long[] places = new long[slots.length / 2];

        private long[] copies = new long[places.length];
        private int size;
        private long rows;
        private long keys;
        private long surplus;

        void addAll(byte[] block) {
            int sizeBefore = size;
            blocks.add(block);
            for (int start = Blocks.HEADER; start < block.length; start += KeyRecord.length(block, start)) {
                if (size == places.length) {
                    grow();
                }
                int slot = find(block, start);
                if (slots[slot] == 0) {
                    places[size] = (long) (blocks.size() - 1) << 32 | start;
                    copies[size] = 0;
                    slots[slot] = ++size;
                }
                copies[slots[slot] - 1] += Blocks.getInt(block, start + KeyRecord.COPIES);
            }
            if (size == sizeBefore) {
                blocks.remove(blocks.size() - 1);
            }
        }

        private int find(byte[] block, int start) {
            int slot = (int) Blocks.getLong(block, start) & (slots.length - 1);
            while (slots[slot] != 0
                    && !KeyRecord.sameKey(blockOf(slots[slot] - 1), startOf(slots[slot] - 1), block, start)) {
                slot = (slot + 1) & (slots.length - 1);
            }
            return slot;
        }

        private void grow() {
            slots = new int[slots.length * 2];
            places = Arrays.copyOf(places, slots.length / 2);
            copies = Arrays.copyOf(copies, places.length);
            for (int entry = 0; entry < size; entry++) {
                slots[find(blockOf(entry), startOf(entry))] = entry + 1;
            }
        }

        void closeBucket() {
            for (int entry = 0; entry < size; entry++) {
                if (copies[entry] > 1) {
                    record(entry);
                }
            }
            Arrays.fill(slots, 0);
            blocks.clear();
            size = 0;
        }

        private void record(int entry) {
            surplus += copies[entry] - 1;
            if (++keys <= mostListed) {
                listed.merge(Blocks.getLong(blockOf(entry), startOf(entry)), copies[entry], Long::sum);
            }
            if (samples.size() < mostSamples
                    || (mostSamples > 0 && samples.element().copies() < copies[entry])) {
                samples.add(
                        new Duplicates.Sample(KeyRecord.show(blockOf(entry), startOf(entry), kinds), copies[entry]));
                if (samples.size() > mostSamples) {
                    samples.remove();
                }
            }
        }

        private byte[] blockOf(int entry) {
            return blocks.get((int) (places[entry] >>> 32));
        }

        private int startOf(int entry) {
            return (int) places[entry];
        }

        Duplicates result() {
            return new Duplicates(rows, keys, surplus, keys <= mostListed ? listed : null, List.copyOf(samples));
        }
    }
}
