package io.factwatch.grain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The bitmaps of dense numbers, against a set. */
class NumberBitmapsTest {
    private static FingerprintProbe.Candidates repeats(List<List<Long>> tasks) {
        List<byte[]> blocks = new ArrayList<>();
        for (List<Long> task : tasks) {
            new NumberBitmaps.Packer()
                    .read(new Bypass<Long>().around(task.iterator()))
                    .forEachRemaining(blocks::add);
        }
        blocks.sort(Comparator.comparingInt(block -> Blocks.getInt(block, 0)));
        return FingerprintProbe.Candidates.read(
                List.of(new NumberBitmaps.Merger().call(blocks.iterator()).next()));
    }

    @Property(seed = "1", tries = 40)
    void theRepeatedNumbersAreFoundWithinAndBetweenTasks(@ForAll long seed) {
        Random random = new Random(seed);
        long first = List.of(-70_000L, Long.MIN_VALUE, Long.MAX_VALUE - 5_000_000, 1L << 47)
                .get(random.nextInt(4));
        int step = random.nextBoolean() ? 1 : 50;
        List<Long> numbers = new ArrayList<>(LongStream.range(0, 80_000)
                .map(index -> first + index * step)
                .boxed()
                .toList());
        Set<Long> repeated = random.ints(random.nextInt(30), 0, numbers.size())
                .mapToObj(numbers::get)
                .collect(Collectors.toSet());
        numbers.addAll(repeated);
        Collections.shuffle(numbers, random);
        int cut = random.nextInt(numbers.size());

        FingerprintProbe.Candidates found =
                repeats(List.of(numbers.subList(0, cut), numbers.subList(cut, numbers.size()), List.of()));

        assertThat(found.complete()).isTrue();
        assertThat(found.rows()).isEqualTo(numbers.size());
        assertThat(found.fingerprints()).containsExactlyInAnyOrderElementsOf(repeated);
    }

    @Test
    void itGivesUpOnNumbersFarApartOrOftenRepeated() {
        List<Long> many = LongStream.range(0, 20_000).boxed().toList();

        assertThat(Stream.of(
                        List.of(List.of(1L, 1 + NumberBitmaps.MOST_SPAN)),
                        List.of(many.stream().map(number -> number / 2).toList()),
                        List.of(many, many)))
                .noneMatch(tasks -> repeats(tasks).complete());
    }
}
