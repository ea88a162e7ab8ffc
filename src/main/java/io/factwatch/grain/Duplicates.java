package io.factwatch.grain;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys that occur more than once.
 *
 * @param rows how many rows were compared
 * @param keys how many keys are duplicated
 * @param surplus rows minus distinct keys
 * @param copies the rows under the fingerprint of each duplicated key; null if there are too many to list
 */
public record Duplicates(
        long rows, long keys, long surplus, @Nullable Map<Long, Long> copies, List<Sample> samples) {
    /** The most duplicated keys that are listed one by one. */
    public static final int MOST_LISTED = 100_000;

    static final Comparator<Sample> MOST_COPIES_FIRST = Comparator.comparingLong(Sample::copies)
            .reversed()
            .thenComparing(sample -> sample.values().toString());

    /** One duplicated key, part by part. */
    public record Sample(List<@Nullable String> values, long copies) {}

    public static Duplicates none(long rows) {
        return new Duplicates(rows, 0, 0, Map.of(), List.of());
    }

    /** The duplicates of sets of rows that share no key. */
    static Duplicates sum(List<Duplicates> parts, int mostSamples) {
        Map<Long, Long> copies = new HashMap<>();
        boolean listed = true;
        for (Duplicates part : parts) {
            if (part.copies == null) {
                listed = false;
            } else {
                part.copies.forEach((fingerprint, count) -> copies.merge(fingerprint, count, Long::sum));
            }
        }
        return new Duplicates(
                parts.stream().mapToLong(Duplicates::rows).sum(),
                parts.stream().mapToLong(Duplicates::keys).sum(),
                parts.stream().mapToLong(Duplicates::surplus).sum(),
                listed && copies.size() <= MOST_LISTED ? copies : null,
                parts.stream()
                        .flatMap(part -> part.samples.stream())
                        .sorted(MOST_COPIES_FIRST)
                        .limit(mostSamples)
                        .toList());
    }

    /** The same duplicates, as found among this many rows. */
    Duplicates of(long compared) {
        return new Duplicates(compared, keys, surplus, copies, samples);
    }

    /** Key values can be personal data, and are kept only where samples belong. */
    public Duplicates withoutSamples() {
        return new Duplicates(rows, keys, surplus, copies, List.of());
    }
}
