package io.factwatch.grain;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;

/**
 * The fingerprints of one load, as a task that looks for them in blocks of the {@link KeyIndex}. Nothing is shuffled.
 *
 * @param starts where each block of the load begins among the {@code fingerprints}
 * @param days the day of each block
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record IndexProbe(long[] fingerprints, int[] starts, int[] days) implements MapPartitionsFunction<byte[], byte[]> {
    /**
     * What a look into the index showed.
     *
     * @param entries how many fingerprints were read
     * @param suspects the places in the load of the fingerprints that another row may have
     * @param indexed the places of those that the index already has under their day
     * @param days the days on which rows with a suspect's fingerprint may lie
     */
    record Hits(long entries, BitSet suspects, BitSet indexed, NavigableSet<Integer> days) {}

    static IndexProbe of(List<byte[]> blocks) {
        long[] fingerprints =
                new long[blocks.stream().mapToInt(DayPacker::sizeOf).sum()];
        int[] starts = new int[blocks.size()];
        int place = 0;
        for (int number = 0; number < starts.length; number++) {
            byte[] block = blocks.get(number);
            starts[number] = place;
            for (int index = 0; index < DayPacker.sizeOf(block); index++) {
                fingerprints[place++] = DayPacker.fingerprintAt(block, index);
            }
        }
        return new IndexProbe(
                fingerprints,
                starts,
                blocks.stream().mapToInt(block -> Blocks.getInt(block, 0)).toArray());
    }

    int dayAt(int place) {
        int found = Arrays.binarySearch(starts, place);
        return days[found >= 0 ? found : -found - 2];
    }

    /** Reports the entries read, the days with a hit, and the place of each hit, negated where its day is the same. */
    @Override
    public Iterator<byte[]> call(Iterator<byte[]> blocks) {
        int[] slots = slots((first, again) -> {});
        FingerprintFilter filter = FingerprintFilter.of(fingerprints, place -> true);
        Hits hits = new Hits(0, new BitSet(), new BitSet(), new TreeSet<>());
        long entries = 0;
        long[] passed = new long[DayPacker.FINGERPRINTS_PER_BLOCK + 1];
        while (blocks.hasNext()) {
            byte[] block = blocks.next();
            entries += DayPacker.sizeOf(block);
            int day = Blocks.getInt(block, 0);
            int count = filter(block, filter, passed);
            boolean hit = false;
            for (int index = 0; index < count; index++) {
                int place = slots[slotOf(slots, passed[index])] - 1;
                if (place >= 0) {
                    hit = true;
                    (dayAt(place) == day ? hits.indexed : hits.suspects).set(place);
                }
            }
            if (hit) {
                hits.days.add(day);
            }
        }
        int[] numbers = Stream.of(
                        IntStream.of(hits.days.size()),
                        hits.days.stream().mapToInt(day -> day),
                        hits.suspects.stream(),
                        hits.indexed.stream().map(place -> ~place))
                .flatMapToInt(part -> part)
                .toArray();
        ByteBuffer report =
                ByteBuffer.allocate(Long.BYTES + numbers.length * Integer.BYTES).putLong(entries);
        report.asIntBuffer().put(numbers);
        return List.of(report.array()).iterator();
    }

    /** Without a branch, so that the filter's cache misses overlap. */
    private static int filter(byte[] block, FingerprintFilter filter, long[] passed) {
        int count = 0;
        for (int index = 0; index < DayPacker.sizeOf(block); index++) {
            long fingerprint = DayPacker.fingerprintAt(block, index);
            passed[count] = fingerprint;
            count += filter.mightContain(fingerprint) ? 1 : 0;
        }
        return count;
    }

    /** The tasks' reports together, and the fingerprints that the load itself repeats. */
    Hits read(List<byte[]> reports) {
        BitSet suspects = new BitSet();
        BitSet indexed = new BitSet();
        NavigableSet<Integer> hitDays = new TreeSet<>();
        long entries = 0;
        for (byte[] report : reports) {
            ByteBuffer bytes = ByteBuffer.wrap(report);
            entries += bytes.getLong();
            IntStream.range(0, bytes.getInt()).forEach(unused -> hitDays.add(bytes.getInt()));
            while (bytes.hasRemaining()) {
                int place = bytes.getInt();
                (place < 0 ? indexed : suspects).set(place < 0 ? ~place : place);
            }
        }
        slots((first, again) -> {
            suspects.set(first);
            suspects.set(again);
        });
        suspects.stream().forEach(place -> hitDays.add(dayAt(place)));
        suspects.or(indexed);
        return new Hits(entries, suspects, indexed, hitDays);
    }

    private interface Repeats {
        void add(int firstPlace, int place);
    }

    /** An open-addressed table of each fingerprint's first place, counted from 1. */
    private int[] slots(Repeats repeats) {
        int[] slots = new int[Integer.highestOneBit(fingerprints.length + fingerprints.length / 2 + 1) * 2];
        for (int place = 0; place < fingerprints.length; place++) {
            int slot = slotOf(slots, fingerprints[place]);
            if (slots[slot] == 0) {
                slots[slot] = place + 1;
            } else {
                repeats.add(slots[slot] - 1, place);
            }
        }
        return slots;
    }

    private int slotOf(int[] slots, long fingerprint) {
        int slot = (int) fingerprint & (slots.length - 1);
        while (slots[slot] != 0 && fingerprints[slots[slot] - 1] != fingerprint) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }
}
