package io.factwatch.baseline;

import static io.factwatch.baseline.Judgement.Outcome.NOT_ENOUGH_HISTORY;
import static io.factwatch.baseline.Judgement.Outcome.TOO_HIGH;
import static io.factwatch.baseline.Judgement.Outcome.TOO_LOW;
import static io.factwatch.baseline.Judgement.Outcome.WITHIN;
import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.SAME_WEEKDAY;
import static io.factwatch.baseline.Scenario.counts;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.isWeekend;
import static io.factwatch.baseline.Scenario.mondays;
import static io.factwatch.baseline.Scenario.number;
import static io.factwatch.baseline.Scenario.poisson;
import static io.factwatch.baseline.Scenario.range;
import static io.factwatch.baseline.Scenario.rule;
import static io.factwatch.baseline.Scenario.shop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What same-weekday and auto must both get right. */
class DefaultBaselinesTest {
    private final Random random = new Random(7);

    static Stream<Rule> rules() {
        return Stream.of(rule(SAME_WEEKDAY), rule(AUTO));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aBandNeverReachesDownToAnEmptyDay(Rule rule) {
        Judgement judgement = mondays(20, 100, 180, 100, 0).last(rule);
        assertThat(judgement.outcome()).isEqualTo(TOO_LOW);
        assertThat(judgement.lower()).isPositive();
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aFlatHistoryAllowsOneMoreRowButNotHalf(Rule rule) {
        for (int days : new int[] {57, 200}) {
            assertThat(counts(days, day -> day < days - 1 ? 1000 : 1001).failures(rule, 0))
                    .isEmpty();
            assertThat(counts(days, day -> day < days - 1 ? 1000 : 500).failures(rule, 0))
                    .containsExactly(days - 1);
        }
        assertThat(mondays(1000, 1000, 1000, 1000, 1000, 1000, 1000, 1000, 1001)
                        .last(rule)
                        .outcome())
                .isEqualTo(WITHIN);
        assertThat(mondays(1000, 1000, 1000, 1000, 1000, 1000, 1000, 1000, 500)
                        .last(rule)
                        .outcome())
                .isEqualTo(TOO_LOW);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void oneEmptyDayIsNoPrecedentForAnother(Rule rule) {
        double[] rows = {100, 101, 0, 99, 100, 0};
        assertThat(mondays(rows).failures(rule, 0)).containsExactly(14, 35);
        assertThat(counts(36, day -> day % 7 == 0 ? rows[day / 7] : 100).failures(rule, 0))
                .containsExactly(14, 35);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void fewerThanTwoSameWeekdaysAreNotEnough(Rule rule) {
        Scenario scenario = counts(15, day -> 1000);
        assertThat(scenario.on(13, rule).outcome()).isEqualTo(NOT_ENOUGH_HISTORY);
        assertThat(scenario.on(13, rule).comparison()).isEqualTo("2 earlier Sundays (found 1)");
        assertThat(scenario.on(14, rule).outcome()).isEqualTo(WITHIN);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aRunOfEmptyDaysNeverPassesAndItsEndDoes(Rule rule) {
        Scenario scenario = counts(560, day -> day >= 60 && day < 520 ? 0 : shop(day, random));
        assertThat(scenario.failures(rule, 0)).isEqualTo(range(60, 520));
        assertThat(scenario.on(518, rule).expected()).isCloseTo(12_000, withinPercentage(10));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void anOutageOlderThanTheHistoryKeepsFailing(Rule rule) {
        assertThat(counts(30, day -> 0).failed(0, 29).last(rule).outcome()).isEqualTo(TOO_LOW);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void alwaysEmptySaturdaysPassEvenAfterAnEmptyFriday(Rule rule) {
        assertThat(counts(120, day -> day % 7 == 5 || day == 88 ? 0 : shop(day, random))
                        .failures(rule, 0))
                .containsExactly(88);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aTableLoadedOnMondaysFailsOnlyWhenAMondayIsMissed(Rule rule) {
        assertThat(counts(200, day -> day % 7 == 0 && day != 168 ? 5000 : 0).failures(rule, 0))
                .containsExactly(168);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aHolidayMayDipButNotEmptyATableThatIsNeverEmpty(Rule rule) {
        int holiday = number("2023-07-04");
        Scenario scenario = counts(holiday + 30, day -> day == holiday ? 900 : shop(day, random))
                .quiet(Holidays.of("US"));
        assertThat(scenario.failures(rule, 0)).isEmpty();
        assertThat(scenario.on(holiday, rule).note()).contains("Independence Day");
        assertThat(scenario.put(date(holiday), 0, 0).failures(rule, 0)).containsExactly(holiday);
        assertThat(scenario.put(date(holiday), 30_000, 0).failures(rule, 0)).containsExactly(holiday);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void anOfficeThatClosesAtWeekendsMayCloseOnHolidays(Rule rule) {
        QuietDays holidays = Holidays.of("US");
        Scenario scenario =
                counts(400, day -> isWeekend(day) || holidays.reason(date(day)).isPresent() ? 0 : 800);
        assertThat(scenario.quiet(holidays).failures(rule, 21)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("rules")
    void quietDaysStayOutOfTheBaseline(Rule rule) {
        IntPredicate closed = day -> day >= 60 && day < 90;
        Scenario scenario = counts(100, day -> closed.test(day) ? 100 : 1000)
                .quiet(day -> closed.test(number(day.toString())) ? Optional.of("works holiday") : Optional.empty());
        assertThat(scenario.failures(rule, 0)).isEmpty();
        assertThat(scenario.on(91, rule).expected()).isCloseTo(1000, withinPercentage(1));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void countingNoiseSeldomAlerts(Rule rule) {
        for (double mean : new double[] {0.3, 2, 6, 24, 48}) {
            assertThat(counts(730, day -> poisson(mean, random)).failures(rule, 0))
                    .as("two years of %s rows a day", mean)
                    .hasSizeLessThanOrEqualTo(4);
        }
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aTinyTableThatStopsIsCaughtWithinDays(Rule rule) {
        assertThat(counts(200, day -> day < 100 ? poisson(2, random) : 0).failures(rule, 100))
                .containsAll(range(110, 200));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aLastingLevelAlertsAndIsThenAdoptedWithANote(Rule rule) {
        Scenario scenario = counts(160, day -> shop(day, random) * (day < 100 ? 1 : 1.6));
        List<Integer> failures = scenario.failures(rule, 0);
        assertThat(failures).containsAll(range(100, 107)).allMatch(day -> day >= 100 && day < 121);
        int firstPass = IntStream.range(100, 160)
                .filter(day -> !failures.contains(day))
                .findFirst()
                .orElseThrow();
        assertThat(scenario.on(firstPass, rule).note()).contains("new level");
        assertThat(scenario.last(rule).note()).isNull();
    }

    @ParameterizedTest
    @MethodSource("rules")
    void anAcceptedLevelIsWatchedFromItsSecondDay(Rule rule) {
        Scenario scenario = counts(140, day -> shop(day, random) * (day < 100 || day == 103 ? 1 : 3))
                .levelFrom(100);
        assertThat(scenario.failures(rule, 0)).containsExactly(103);
        assertThat(scenario.on(101, rule).expected()).isCloseTo(36_000, withinPercentage(10));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void anAcceptedLevelMayBeEmpty(Rule rule) {
        assertThat(counts(140, day -> day < 100 ? 1000 : 0).levelFrom(100).failures(rule, 0))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("rules")
    void negativeSumsAreJudgedLikePositiveOnes(Rule rule) {
        Scenario refunds =
                Scenario.of(MetricKind.SUM, 120, 500, day -> -shop(day, random) * (day == 80 ? 2 : day == 100 ? 0 : 1));
        assertThat(refunds.failures(rule, 0)).containsExactly(80, 100);
        assertThat(refunds.on(80, rule).outcome()).isEqualTo(TOO_LOW);
        assertThat(refunds.on(100, rule).outcome()).isEqualTo(TOO_HIGH);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aSumThatIsNotANumberFailsAndSpoilsNoOtherDay(Rule rule) {
        assertThat(Scenario.of(MetricKind.SUM, 90, 500, day -> day == 60 ? Double.NaN : 100)
                        .failures(rule, 0))
                .containsExactly(60);
    }

    @ParameterizedTest
    @MethodSource("rules")
    @Timeout(60)
    void strayDatesChangeNothing(Rule rule) {
        Scenario scenario = counts(90, day -> day == 80 ? 1000 : shop(day, random))
                .quiet(Holidays.of("US"))
                .put(LocalDate.of(1, 1, 1), 1, 1)
                .put(LocalDate.of(999_999, 12, 31), 1, 1);
        assertThat(scenario.judgeAll(rule).values())
                .filteredOn(Judgement::failed)
                .hasSize(1);
    }
}
