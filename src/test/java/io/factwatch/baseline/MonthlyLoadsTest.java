package io.factwatch.baseline;

import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.counts;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.isWeekend;
import static io.factwatch.baseline.Scenario.number;
import static io.factwatch.baseline.Scenario.rule;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MonthlyLoadsTest {
    private static final Rule RULE = rule(AUTO);

    private static boolean isDate(int day, int dayOfMonth) {
        return date(day).getDayOfMonth() == Math.min(dayOfMonth, date(day).lengthOfMonth());
    }

    /** The series begins with its first load, as a table's does. */
    private static Scenario loadedOn(MetricKind figure, int days, IntPredicate loaded) {
        int first = IntStream.range(0, days).filter(loaded).findFirst().orElseThrow();
        return Scenario.of(figure, days, 100, day -> loaded.test(day) ? 100 : 0).withoutDaysBefore(date(first));
    }

    @Property(seed = "1", tries = 31)
    void nothingIsExpectedBetweenLoadsAndNoLoadAlerts(@ForAll @IntRange(min = 1, max = 31) int dayOfMonth) {
        for (MetricKind figure : List.of(MetricKind.COUNT, MetricKind.SUM)) {
            assertThat(loadedOn(figure, 550, day -> isDate(day, dayOfMonth))
                            .judgeAll(RULE)
                            .values())
                    .noneMatch(Judgement::failed)
                    .filteredOn(judgement -> judgement.comparison().contains("monthly") && judgement.expected() != null)
                    .hasSizeGreaterThan(480)
                    .allMatch(judgement -> judgement.expected().equals(judgement.observed()));
        }
    }

    @Property(seed = "2", tries = 60)
    void aMissingMonthFailsByTheNextWorkingDay(
            @ForAll @IntRange(min = 1, max = 31) int dayOfMonth, @ForAll @IntRange(min = 5, max = 12) int month) {
        LocalDate first = LocalDate.of(2023, month, 1);
        int missed = number(first.withDayOfMonth(Math.min(dayOfMonth, first.lengthOfMonth()))
                .toString());

        assertThat(loadedOn(MetricKind.COUNT, missed + 4, day -> isDate(day, dayOfMonth) && day != missed)
                        .failures(RULE, 0))
                .singleElement()
                .matches(day -> day >= missed && (day == missed || isWeekend(missed) || dayOfMonth >= 28));
    }

    @Test
    void aLoadIsDueAtAWeekendOnceItHasComeAtOne() {
        int saturday = number("2023-07-01");
        IntPredicate firstWorkingDay = day ->
                !isWeekend(day) && (isDate(day, 1) || (day % 7 == 0 && date(day).getDayOfMonth() <= 3));

        assertThat(loadedOn(MetricKind.COUNT, saturday + 4, day -> isDate(day, 1) && day != saturday)
                        .failures(RULE, 0))
                .containsExactly(saturday);
        assertThat(loadedOn(MetricKind.COUNT, 500, firstWorkingDay).failures(RULE, 0))
                .isEmpty();
        assertThat(loadedOn(MetricKind.COUNT, saturday + 4, firstWorkingDay.and(day -> day < saturday))
                        .failures(RULE, 0))
                .containsExactly(saturday + 2);
    }

    @Test
    void twoLoadsDoNotYetMakeTheThirdDue() {
        assertThat(loadedOn(MetricKind.COUNT, 95, day -> isDate(day, 1) && day < 80)
                        .failures(RULE, 0))
                .isEmpty();
    }

    @Test
    void aShortLoadAndRowsBetweenLoadsFail() {
        int shortLoad = number("2023-08-01");
        Scenario scenario = loadedOn(MetricKind.COUNT, 330, day -> isDate(day, 1))
                .put(date(shortLoad), 50, 0)
                .put(date(shortLoad + 10), 100, 0);

        assertThat(scenario.failures(RULE, 0)).containsExactly(shortLoad, shortLoad + 10);
        assertThat(scenario.on(shortLoad + 10, RULE).expected()).isZero();
    }

    @Test
    void aTableMayBeLoadedTwiceAMonth() {
        int missed = number("2023-08-15");

        assertThat(loadedOn(MetricKind.SUM, missed + 3, day -> (isDate(day, 1) || isDate(day, 15)) && day != missed)
                        .failures(RULE, 70))
                .containsExactly(missed);
    }

    @Test
    void aFortnightlyTableIsNotTakenForAMonthlyOne() {
        assertThat(loadedOn(MetricKind.COUNT, 200, day -> day % 14 == 7 && day > 30)
                        .judgeAll(RULE)
                        .values())
                .noneMatch(judgement -> judgement.comparison().contains("monthly"));
    }

    @Test
    void aLearnedForecastOfAWholeNumberIsExact() {
        assertThat(counts(60, day -> 1000).last(RULE).expected()).isEqualTo(1000);
        assertThat(counts(100, day -> day % 45 == 0 ? 100 : 0).last(RULE).expected())
                .isZero();
    }
}
