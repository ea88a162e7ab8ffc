package io.factwatch.baseline;

import static io.factwatch.baseline.Judgement.Outcome.TOO_LOW;
import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.SAME_WEEKDAY;
import static io.factwatch.baseline.Scenario.counts;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.isWeekend;
import static io.factwatch.baseline.Scenario.number;
import static io.factwatch.baseline.Scenario.range;
import static io.factwatch.baseline.Scenario.rule;
import static io.factwatch.baseline.Scenario.shop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoTest {
    private static final Rule RULE = rule(AUTO);
    private final Random random = new Random(11);

    private double noise(double size) {
        return 1 + size * random.nextGaussian();
    }

    @Test
    void findsAWeeklyRhythmOrItsAbsence() {
        assertThat(counts(99, day -> shop(day, random)).last(RULE).comparison())
                .isEqualTo("the usual Monday at the recent level");
        assertThat(counts(99, day -> 5000 * noise(0.05)).last(RULE).comparison())
                .isEqualTo("the usual day at the recent level");
    }

    @Test
    void catchesALossThatAQuarterEitherWayLetsThrough() {
        Scenario scenario = counts(99, day -> shop(day, random) * (day == 98 ? 0.82 : 1));
        assertThat(scenario.failures(RULE, 0)).containsExactly(98);
        assertThat(scenario.failures(rule(SAME_WEEKDAY), 0)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(doubles = {-0.01, 0.003, 0.02})
    void followsATrend(double dailyGrowth) {
        Scenario scenario =
                counts(200, day -> shop(day, random) * Math.exp(dailyGrowth * day) * (day == 190 ? 0.7 : 1));
        assertThat(scenario.failures(RULE, 28)).containsExactly(190);
    }

    @Test
    void pastIncidentsNeitherMoveNorWidenTheBand() {
        double[] rows =
                IntStream.range(0, 120).mapToDouble(day -> shop(day, random)).toArray();
        Judgement clean = counts(120, day -> rows[day]).last(RULE);
        Scenario hit = counts(120, day -> rows[day] * (day == 90 ? 3 : day >= 114 && day < 119 ? 0.4 : 1));
        assertThat(hit.failures(RULE, 0)).containsExactly(90, 114, 115, 116, 117, 118);
        assertThat(hit.last(RULE).lower()).isCloseTo(clean.lower(), withinPercentage(3));
        assertThat(hit.last(RULE).upper()).isCloseTo(clean.upper(), withinPercentage(3));
    }

    @Test
    void theRepairOfAnAdoptedFallDoesNotAlert() {
        assertThat(counts(160, day -> shop(day, random) * (day >= 100 && day < 120 ? 0.5 : 1))
                        .failures(RULE, 0))
                .isEqualTo(range(100, 107));
    }

    @Test
    void adoptsANewLevelOfOneWeekday() {
        Scenario scenario = counts(200, day -> shop(day, random) * (day >= 100 && day % 7 == 5 ? 2 : 1));
        assertThat(scenario.failures(RULE, 0)).containsExactly(103, 110, 117);
        assertThat(scenario.on(124, RULE).note()).contains("new level");
    }

    @Test
    void learnsMonthEndAndThenMissesIt() {
        int missed = number("2023-11-30");
        Scenario scenario =
                counts(365, day -> shop(day, random) * (date(day + 1).getDayOfMonth() == 1 && day != missed ? 2 : 1));
        assertThat(scenario.failures(RULE, number("2023-03-01"))).containsExactly(missed);
        assertThat(scenario.on(missed, RULE).comparison()).isEqualTo("the usual last day of a month");
    }

    @Test
    void learnsThatAQuarterEndsHigherThanAMonth() {
        Scenario scenario = counts(
                500,
                day -> shop(day, random)
                        * (date(day + 1).getDayOfMonth() > 1 ? 1 : date(day).getMonthValue() % 3 == 0 ? 3 : 1.8));
        assertThat(scenario.failures(RULE, number("2023-07-01"))).isEmpty();
    }

    @Test
    void aChangeOfLevelInTheFirstWeeksDoesNotBlindIt() {
        Scenario scenario = counts(60, day -> shop(day, random) * (day < 14 ? 1 : 2) * (day == 56 ? 0.6 : 1));
        assertThat(scenario.failures(RULE, 50)).containsExactly(56);
    }

    @Test
    void learnsTheLastWorkingDayOfAMonth() {
        IntPredicate closing = day -> !isWeekend(day)
                && date(day + (day % 7 == 4 ? 3 : 1)).getMonth() != date(day).getMonth();
        assertThat(counts(500, day -> shop(day, random) * (closing.test(day) ? 2 : 1))
                        .failures(RULE, number("2023-03-01")))
                .isEmpty();
    }

    @Test
    void learnsATableThatIsLoadedOnceAMonth() {
        int missed = number("2023-08-01");
        assertThat(counts(missed + 1, day -> date(day).getDayOfMonth() == 1 && day != missed ? 9000 : 0)
                        .last(RULE)
                        .outcome())
                .isEqualTo(TOO_LOW);
        for (int date : new int[] {1, 2, 15}) {
            assertThat(counts(500, day -> date(day).getDayOfMonth() == date ? 9000 * noise(0.02) : 0)
                            .failures(RULE, 160))
                    .isEmpty();
        }
    }

    @Test
    void allowsForTheDaysAroundAHolidayAndRemembersThem() {
        Map<String, Double> factors = Map.of(
                "2023-11-23",
                0.4,
                "2023-11-24",
                0.7,
                "2023-11-27",
                1.8,
                "2024-11-28",
                0.4,
                "2024-11-29",
                0.7,
                "2024-12-02",
                1.8);
        Scenario scenario = counts(
                710, day -> 5000 * noise(0.015) * factors.getOrDefault(date(day).toString(), 1.0));
        assertThat(scenario.quiet(Holidays.of("US")).failures(RULE, 0)).containsExactly(number("2023-11-27"));
        assertThat(scenario.on(number("2023-11-24"), RULE).comparison()).endsWith("allowing for Thanksgiving Day");
    }

    @Test
    void theReturnToWorkAfterASlowTurnOfTheYearDoesNotAlert() {
        IntPredicate slow = day -> day >= number("2023-12-23") && day <= number("2024-01-02");
        Scenario scenario = counts(400, day -> 5000 * noise(0.02) * (slow.test(day) ? 0.7 : 1))
                .quiet(Holidays.of("US"));
        assertThat(scenario.failures(RULE, number("2024-01-03"))).isEmpty();
        assertThat(scenario.on(number("2024-01-03"), RULE).expected()).isCloseTo(5000, withinPercentage(3));
    }

    @Test
    void theDayAfterAHolidayThatStopsBusinessMayFallFurther() {
        Map<Integer, Double> factors = Map.of(number("2023-11-23"), 0.1, number("2023-11-24"), 0.35);
        assertThat(counts(340, day -> 5000 * noise(0.02) * factors.getOrDefault(day, 1.0))
                        .quiet(Holidays.of("US"))
                        .failures(RULE, 0))
                .isEmpty();
    }

    @Test
    void noisyWeekendsGetAWiderBandThanSteadyWeekdays() {
        Scenario scenario = counts(364, day -> 5000 * Math.exp((isWeekend(day) ? 0.2 : 0.04) * random.nextGaussian()));
        assertThat(scenario.on(360, RULE).lower()).isGreaterThan(4000);
        assertThat(scenario.on(362, RULE).lower()).isLessThan(3400);
    }

    @Test
    void frequentDipsWidenOnlyTheLowerSide() {
        Judgement judgement = counts(364, day -> 5000 * noise(0.04) * (random.nextInt(6) == 0 ? 0.6 : 1))
                .last(RULE);
        assertThat(judgement.lower()).isLessThan(3000);
        assertThat(judgement.upper()).isLessThan(7000);
    }

    @Test
    void aTableThatNeverVariedLearnsItsNoise() {
        assertThat(counts(400, day -> day < 100 ? 5000 : 5000 * noise(0.1)).failures(RULE, 200))
                .hasSizeLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void aFigureThatTurnsFarNoisierIsLearnedAnew(double noiseBefore) {
        Scenario scenario =
                Scenario.of(MetricKind.LEVEL, 400, 0, day -> (day < 100 ? noiseBefore : 1000) * random.nextGaussian());
        assertThat(scenario.failures(RULE, 100)).contains(100);
        assertThat(scenario.failures(RULE, 200)).hasSizeLessThanOrEqualTo(4);
    }

    @Test
    void pastIncidentsDoNotWidenANoisyBand() {
        double[] rows =
                IntStream.range(0, 200).mapToDouble(day -> 5000 * noise(0.08)).toArray();
        Judgement clean = counts(200, day -> rows[day]).last(RULE);
        Judgement hit = counts(200, day -> rows[day] * (day == 170 ? 5 : day == 190 ? 0.1 : 1))
                .last(RULE);
        assertThat(hit.lower()).isCloseTo(clean.lower(), withinPercentage(3));
        assertThat(hit.upper()).isCloseTo(clean.upper(), withinPercentage(3));
    }

    @Test
    void judgesAFigureOfEitherSign() {
        assertThat(Scenario.of(MetricKind.LEVEL, 150, 0, day -> day == 120 ? -900 : 100 * random.nextGaussian())
                        .failures(RULE, 60))
                .contains(120)
                .hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void sensitivityOrdersTheBands() {
        Scenario scenario = counts(99, day -> shop(day, random));
        assertThat(Stream.of(Sensitivity.values())
                        .map(level -> scenario.last(rule(new Auto(level))).lower()))
                .isSorted()
                .doesNotHaveDuplicates();
    }
}
