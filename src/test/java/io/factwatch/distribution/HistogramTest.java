package io.factwatch.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HistogramTest {
    private static Summary texts(String... values) {
        int[] counts = new int[TextClasses.COUNT];
        Stream.of(values).forEach(value -> TextClasses.add(counts, value));
        return Summary.of(ValueType.TEXT, values.length, counts);
    }

    private static Summary numbers(double... values) {
        int[] counts = new int[NumberClasses.COUNT];
        Arrays.stream(values).forEach(value -> NumberClasses.add(counts, value));
        return Summary.of(ValueType.NUMBER, values.length, counts);
    }

    private static List<String> bars(Summary today, Summary usual) {
        return Histogram.of(today, List.of(usual)).stream()
                .map(bar -> bar.label() + " " + bar.usual() + " " + bar.observed())
                .toList();
    }

    @Test
    void numbersAreShownBySize() {
        assertThat(bars(numbers(0, -3, 12, 1_200), numbers(5, 6, 7, 12, 13, 14, 15, 16, 17, 18, 19, 20)))
                .containsExactly(
                        "negative 0.0 0.25",
                        "zero 0.0 0.25",
                        "3.2 to 10 0.25 0.0",
                        "10 to 32 0.75 0.25",
                        "1,000 to 3,200 0.0 0.25");
    }

    @Test
    void categoriesAreShownByRankAndNeverByValue() {
        assertThat(bars(texts("DE", "DE", "DE", "se"), texts("DE", "DE", "DE", "SE")))
                .containsExactly(
                        "most frequent value 0.75 0.75",
                        "value no. 2 0.25 0.0",
                        "a new value 0.0 0.25",
                        "upper case 1.0 0.75",
                        "lower case 0.0 0.25");
    }

    @Test
    void otherTextIsShownByLength() {
        IntFunction<Summary> padded = width -> texts(IntStream.range(0, 50)
                .mapToObj(number -> ("%0" + width + "d").formatted(number))
                .toArray(String[]::new));
        assertThat(bars(padded.apply(40), padded.apply(16)))
                .containsExactly("16 characters 1.0 0.0", "32 to 63 characters 0.0 1.0");
    }
}
