package io.factwatch.baseline;

import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.counts;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.number;
import static io.factwatch.baseline.Scenario.rule;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the auto baseline starts, settles and carries on, on series without noise so that each step shows. */
class LearnerTest {
    private static final Rule RULE = rule(AUTO);

    private static double width(Judgement judgement) {
        return judgement.upper() / judgement.lower();
    }

    private static QuietDays feastOn(Integer... days) {
        return day -> Optional.of("feast").filter(unused -> List.of(days).contains(number(day.toString())));
    }

    @Test
    void itTakesOverAfterFourWeeksWithRows() {
        Scenario scenario = counts(60, day -> day < 10 ? 0 : 5000);

        assertThat(scenario.on(37, RULE).comparison()).startsWith("the median");
        assertThat(scenario.on(38, RULE).comparison()).startsWith("the usual");
    }

    @Test
    void aTrendInTheFirstWeeksIsCarriedOn() {
        Scenario growing = counts(40, day -> 100_000 * Math.exp(0.02 * day));

        assertThat(growing.on(28, RULE).expected() / growing.on(28, RULE).observed())
                .isBetween(0.982, 1.0);
        assertThat(growing.failures(RULE, 28)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"LOW, 0.85, 1.37", "MEDIUM, 0.89, 1.25", "HIGH, 0.92, 1.18"})
    void aSteadyTableMayStillMoveALittle(Sensitivity sensitivity, double lower, double upper) {
        for (Scenario steady : List.of(counts(50, day -> 1e6), Scenario.of(MetricKind.LEVEL, 50, 0, day -> 1e6))) {
            Judgement judgement = steady.last(rule(new Auto(sensitivity)));

            assertThat(new double[] {judgement.lower() / 1e6, judgement.upper() / 1e6})
                    .containsExactly(new double[] {lower, upper}, within(0.005));
        }
    }

    @Test
    void aFigureVariesByRatiosUnlessItHasCrossedZeroTwice() {
        IntFunction<Judgement> crossing =
                times -> Scenario.of(MetricKind.LEVEL, 90, 0, day -> day > 70 && day <= 70 + times ? 5 : -1000)
                        .last(RULE);

        assertThat(crossing.apply(1).lower()).isCloseTo(-1000 * Math.exp(0.223), within(1.0));
        assertThat(crossing.apply(2).upper()).isCloseTo(-777, within(1.0));
    }

    @Test
    void onlyASumOfFewRowsGetsRoomForCountingNoise() {
        BiFunction<MetricKind, Integer, Double> lower =
                (figure, rows) -> Scenario.over(figure, 50, day -> rows + 5 * (day % 3 - 1), day -> 1000)
                        .last(RULE)
                        .lower();

        assertThat(lower.apply(MetricKind.SUM, 30)).isBetween(350.0, 450.0);
        assertThat(lower.apply(MetricKind.SUM, 500))
                .isEqualTo(lower.apply(MetricKind.LEVEL, 30))
                .isGreaterThan(880);
    }

    @Test
    void countingNoiseInASmallTableIsNoNewLevel() {
        assertThat(counts(75, day -> day < 60 ? 30 + 5 * (day % 3 - 1) : 40)
                        .judgeAll(RULE)
                        .values())
                .allMatch(judgement -> judgement.note() == null && !judgement.failed());
    }

    @Test
    void aNewLevelIsNamedAndItsFallAwaitsARepairForEightWeeks() {
        IntFunction<Scenario> repairedOn = repair -> counts(repair + 1, day -> day >= 60 && day < repair ? 2500 : 5000);

        assertThat(repairedOn.apply(70).on(67, RULE).note()).endsWith("about 2,500, where it was about 5,000.");
        assertThat(repairedOn.apply(122).last(RULE).comparison())
                .isEqualTo("the level before the fall that was adopted on " + date(66));
        assertThat(repairedOn.apply(123).last(RULE).failed()).isTrue();
    }

    @Test
    void anAcceptedLevelHasAWiderBandForItsFirstWeek() {
        Scenario scenario = counts(130, day -> (day < 100 ? 5000 : 20_000) * (day % 2 == 0 ? 1.1 : 0.9))
                .levelFrom(100);
        DoubleUnaryOperator doubt =
                day -> Math.log(width(scenario.on((int) day, RULE))) / Math.log(width(scenario.on(107, RULE)));

        assertThat(doubt.applyAsDouble(101)).isCloseTo(Math.sqrt(2), within(0.15));
        assertThat(doubt.applyAsDouble(106)).isBetween(1.02, 1.15);
    }

    @Test
    void aWeekdayThatOpensIsLearnedFromItsFirstTwoDays() {
        Scenario scenario = counts(120, day -> day % 7 != 5 ? 5000 : day < 90 ? 0 : 2000);

        assertThat(scenario.on(103, RULE).comparison()).startsWith("the median");
        assertThat(scenario.on(110, RULE).comparison()).startsWith("the usual Saturday");
        assertThat(scenario.on(110, RULE).expected()).isCloseTo(2000, withinPercentage(1));
    }

    @Test
    void aMissedLoadDoesNotUnlearnItsWeekday() {
        assertThat(counts(68, day -> day == 60 ? 0 : 5000).last(RULE).comparison())
                .startsWith("the usual");
    }

    @Test
    void aMonthEndInTheFirstWeeksCountsAndAnOrdinaryOneStillPasses() {
        int third = number("2023-04-15");
        Judgement judgement = counts(third + 1, day -> date(day).getDayOfMonth() == 15 && day < third ? 2000 : 5000)
                .withoutDaysBefore(date(25))
                .last(RULE);

        assertThat(judgement.comparison()).isEqualTo("the usual day 15 of a month");
        assertThat(judgement.upper()).isCloseTo(6250, withinPercentage(1));
    }

    @Test
    void onlyTheDaysAfterAHolidayMayCatchUp() {
        Random random = new Random(3);
        Scenario scenario = counts(100, day -> 5000 * (1 + 0.05 * random.nextGaussian()));
        double[] ordinary = {
            scenario.on(96, RULE).upper(), scenario.on(99, RULE).upper()
        };

        assertThat(scenario.quiet(feastOn(99)).on(96, RULE).upper()).isCloseTo(ordinary[0], withinPercentage(1));
        assertThat(scenario.quiet(feastOn(98)).on(99, RULE).upper() / ordinary[1])
                .isBetween(1.03, 1.08);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.4, 2})
    void aDayNearAHolidayMayGoAFifthFurtherThanLastTime(double factor) {
        Judgement judgement = counts(104, day -> day == 53 ? 1e6 * factor : 1e6)
                .quiet(feastOn(50, 100))
                .last(RULE);

        assertThat(factor < 1 ? judgement.lower() / 0.891 : judgement.upper() / 1.25)
                .isCloseTo(1e6 * Math.pow(factor, 1.2), withinPercentage(1));
    }

    @Test
    void slowDaysThatAreTakenOffWithAHolidayTeachNothing() {
        Scenario scenario = counts(70, day -> day == 60 ? 2500 : day == 61 || day == 62 ? 4600 : 5000)
                .quiet(feastOn(60));

        assertThat(scenario.on(63, RULE).expected()).isCloseTo(5000, within(1.0));
    }

    @Test
    void aSteadyTrendIsFollowedWithoutLagEvenOverMissingDays() {
        Scenario growing =
                counts(200, day -> 100_000 * Math.exp(0.02 * day)).put(date(203), 100_000 * Math.exp(0.02 * 203), 0);

        assertThat(growing.last(RULE).expected()).isCloseTo(growing.last(RULE).observed(), withinPercentage(3));
    }

    @Test
    void sensitivityOrdersTheBandsOfANoisyTableAndOfAYoungOne() {
        Random random = new Random(3);
        Scenario noisy = counts(100, day -> 5000 * Math.exp(0.2 * random.nextGaussian()));

        for (int day : new int[] {20, 99}) {
            assertThat(Stream.of(Sensitivity.values())
                            .map(level -> noisy.on(day, rule(new Auto(level))).lower()))
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aWeekdayThatClosedForGoodIsLearnedAnewWhenItReopens() {
        Scenario scenario = counts(230, day -> day % 7 != 5 || day < 60 ? 5000 : day < 200 ? 0 : 1000)
                .levelFrom(60);

        assertThat(scenario.on(215, RULE).expected()).isCloseTo(1000, withinPercentage(1));
    }

    @Test
    void aQuietDayOnANewLevelSaysBoth() {
        assertThat(Scenario.of(MetricKind.SUM, 69, 500, day -> day < 60 ? 2.5 : 7.25)
                        .quiet(feastOn(68))
                        .last(RULE)
                        .note())
                .endsWith("about 7.25, where it was about 2.5. It is a quiet day (feast).");
    }
}
