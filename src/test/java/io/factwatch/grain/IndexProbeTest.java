package io.factwatch.grain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The look into the key index, against sets. */
class IndexProbeTest {
    private record Entry(int day, long fingerprint) {}

    private static List<Entry> entries(Random random, int most) {
        // Few values, so that they repeat; 0 is a fingerprint like any other.
        return Stream.generate(() -> new Entry(random.nextInt(5) - 2, random.nextInt(4_000) * 0x9E3779B97F4A7C15L))
                .limit(random.nextInt(most))
                .toList();
    }

    private static List<byte[]> blocks(List<Entry> entries) {
        DayPacker.Packing packing = new DayPacker.Packing();
        entries.forEach(entry -> packing.add(entry.day, entry.fingerprint));
        return List.copyOf(packing.finish());
    }

    @Property(seed = "1", tries = 100)
    void everyRepeatedFingerprintIsSuspectedOnAllItsDays(@ForAll long seed) {
        Random random = new Random(seed);
        List<Entry> index = entries(random, 4_000);
        List<Entry> load = entries(random, random.nextBoolean() ? 4 : 3_000);
        IndexProbe probe = IndexProbe.of(blocks(load));
        List<byte[]> stored = blocks(index);
        int cut = random.nextInt(stored.size() + 1);

        IndexProbe.Hits hits = probe.read(Stream.of(stored.subList(0, cut), stored.subList(cut, stored.size()))
                .map(task -> probe.call(task.iterator()).next())
                .toList());

        Set<Long> old = index.stream().map(Entry::fingerprint).collect(Collectors.toSet());
        Set<Long> seen = new HashSet<>();
        Set<Long> repeated = load.stream()
                .map(Entry::fingerprint)
                .filter(fingerprint -> !seen.add(fingerprint) || old.contains(fingerprint))
                .collect(Collectors.toSet());
        IntFunction<Entry> at = place -> new Entry(probe.dayAt(place), probe.fingerprints()[place]);
        assertThat(hits.entries()).isEqualTo(index.size());
        assertThat(hits.suspects().stream().mapToObj(at).map(Entry::fingerprint).collect(Collectors.toSet()))
                .isEqualTo(repeated);
        assertThat(hits.days())
                .isEqualTo(Stream.concat(index.stream(), load.stream())
                        .filter(entry -> repeated.contains(entry.fingerprint))
                        .map(Entry::day)
                        .collect(Collectors.toSet()));
        assertThat(new HashSet<>(index)
                        .containsAll(hits.indexed().stream().mapToObj(at).toList()))
                .isTrue();
    }
}
