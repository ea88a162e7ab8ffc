package io.factwatch.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonthEffectsTest {
    /** What is expected of a day after each day since {@code from} was learned, with {@code special} ones standing out. */
    private static String expected(String from, String day, Predicate<LocalDate> special) {
        MonthEffects effects = new MonthEffects();
        LocalDate.parse(from)
                .datesUntil(LocalDate.parse(day))
                .forEach(each -> effects.learn(each, special.test(each) ? 1 : 0));
        MonthEffects.Effect effect = effects.on(LocalDate.parse(day));
        return effect == null ? "nothing" : (effect.certain() ? "surely " : "perhaps ") + effect.day();
    }

    private static List<LocalDate> workingDays(LocalDate within) {
        return within.withDayOfMonth(1)
                .datesUntil(within.withDayOfMonth(1).plusMonths(1))
                .filter(day -> day.getDayOfWeek().getValue() < 6)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "15, 2023-02-15, nothing",
        "15, 2023-03-15, perhaps day 15 of a month",
        "15, 2023-04-15, surely day 15 of a month",
        "15, 2023-04-16, nothing",
        "28, 2023-08-28, perhaps day 28 of a month",
        "28, 2023-10-28, surely day 28 of a month",
        "1, 2023-04-01, perhaps day 1 of a month",
        "1, 2024-06-01, surely day 1 of a month"
    })
    void aDateIsExpectedAfterTwoMonthsAndRequiredOnceNothingElseExplainsIt(int date, String day, String expected) {
        assertThat(expected("2023-01-01", day, each -> each.getDayOfMonth() == date))
                .isEqualTo(expected);
    }

    @Test
    void theFirstWorkingDayMovesPastAWeekend() {
        Predicate<LocalDate> first = day -> workingDays(day).indexOf(day) == 0;

        assertThat(Stream.of("2023-04-03", "2023-06-01", "2023-10-02", "2023-10-03")
                        .map(day -> expected("2023-01-01", day, first)))
                .containsExactly(
                        "perhaps first working day of a month",
                        "surely first working day of a month",
                        "surely first working day of a month",
                        "nothing");
    }

    @Test
    void aQuartersLastWorkingDayIsToldFromAMonths() {
        Predicate<LocalDate> closing =
                day -> day.getMonthValue() % 3 == 0 && day.equals(Collections.max(workingDays(day)));

        assertThat(Stream.of("2023-09-29", "2023-10-31").map(day -> expected("2023-01-01", day, closing)))
                .containsExactly("perhaps last working day of a quarter", "nothing");
    }

    @Test
    void theLastThreeDaysAreCountedFromTheEnd() {
        assertThat(Stream.of(2, 3)
                        .map(before -> expected(
                                "2023-01-01",
                                "2023-06-" + (30 - before),
                                day -> day.lengthOfMonth() - day.getDayOfMonth() == before)))
                .containsExactly("surely day near the end of a month", "nothing");
    }
}
