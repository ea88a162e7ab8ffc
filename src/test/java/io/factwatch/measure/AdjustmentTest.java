package io.factwatch.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Figures that are adjusted by changed rows, against those of the rows that remain. */
class AdjustmentTest {
    private static double figure(Measure.Kind kind, List<Long> cents) {
        return switch (kind) {
            case COUNT -> cents.size();
            case SUM ->
                cents.stream()
                        .map(each -> BigDecimal.valueOf(each, 2))
                        .reduce(BigDecimal.ZERO, BigDecimal::add)
                        .doubleValue();
            default -> cents.stream().mapToLong(each -> each).max().orElse(0);
        };
    }

    @Property(seed = "1", tries = 2_000)
    void anAdjustedFigureIsThatOfTheRowsThatRemain(@ForAll long seed) {
        Random random = new Random(seed);
        Supplier<List<Long>> some =
                () -> random.longs(random.nextInt(6), -300, 2_000).boxed().toList();
        List<Long> stored = some.get();
        List<Long> gained = some.get();
        // A row may come and go between two runs.
        Map<Boolean, List<Long>> byLost = Stream.concat(stored.stream(), gained.stream())
                .collect(Collectors.partitioningBy(_ -> random.nextInt(3) == 0));
        for (Measure.Kind kind : List.of(Measure.Kind.COUNT, Measure.Kind.SUM, Measure.Kind.MAXIMUM)) {
            OptionalDouble adjusted = Adjustment.adjusted(
                    kind, figure(kind, stored), figure(kind, gained), figure(kind, byLost.get(true)));
            assertThat(adjusted.isPresent() || kind != Measure.Kind.COUNT).isTrue();
            adjusted.ifPresent(figure -> assertThat(figure).as("%s", kind).isEqualTo(figure(kind, byLost.get(false))));
        }
    }

    @Test
    void aSumIsReadAgainWhereItsDigitsAreInDoubt() {
        assertThat(Adjustment.adjusted(Measure.Kind.SUM, 100.1, 0.2, 0.1)).hasValue(100.2);
        assertThat(Adjustment.adjusted(Measure.Kind.SUM, 1e20, 0, 1e20)).isEmpty();
        assertThat(Adjustment.adjusted(Measure.Kind.SUM, 1_000, 1e20, 1e20)).isEmpty();
        assertThat(Adjustment.adjusted(Measure.Kind.SUM, Double.NaN, 1, Double.NaN))
                .isEmpty();
    }
}
