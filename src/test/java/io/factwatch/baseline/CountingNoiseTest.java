package io.factwatch.baseline;

import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.SAME_WEEKDAY;
import static io.factwatch.baseline.Scenario.counts;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.isWeekend;
import static io.factwatch.baseline.Scenario.poisson;
import static io.factwatch.baseline.Scenario.range;
import static io.factwatch.baseline.Scenario.rule;
import static io.factwatch.baseline.Scenario.shop;
import static io.factwatch.baseline.Scenario.summary;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A table is allowed counting noise only as far as its own counts vary. */
class CountingNoiseTest {
    private static final Rule SHARE = new Rule(AUTO, Direction.BOTH, 0.02, null, null);

    private final Random random = new Random(19);

    static Stream<Rule> rules() {
        return Stream.of(rule(SAME_WEEKDAY), rule(AUTO));
    }

    private double near(double value) {
        return Math.rint(value * (1 + 0.01 * random.nextGaussian()));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void theSumOfOneRowADayFailsWhenItIsZeroOrHalved(Rule rule) {
        assertThat(summary(90, day -> near(10_100) * (day == 20 || day == 60 ? 0 : day == 70 ? 0.5 : 1))
                        .failures(rule, 0))
                .containsExactly(20, 60, 70);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aSummaryOfZerosFailsForAsLongAsItLasts(Rule rule) {
        assertThat(summary(200, day -> day < 60 ? near(10_100) + 0.5 : 0).failures(rule, 0))
                .isEqualTo(range(60, 200));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aMissingSummaryRowIsNoPrecedentForAnother(Rule rule) {
        assertThat(Scenario.of(MetricKind.SUM, 90, 1, day -> day == 60 || day == 67 ? 0 : near(500) + 0.5)
                        .failures(rule, 0))
                .containsExactly(60, 67);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aSummaryMayHoldZerosByHabitOrByChance(Rule rule) {
        assertThat(summary(200, day -> isWeekend(day) ? 0 : near(10_100)).failures(rule, 0))
                .isEmpty();
        assertThat(summary(365, day -> poisson(3, random)).failures(rule, 0)).hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void amountsOfBothSignsMayCancelOut() {
        assertThat(summary(90, day -> day == 89 ? 0 : 100 * random.nextGaussian())
                        .last(rule(AUTO))
                        .failed())
                .isFalse();
    }

    @Property(seed = "1", tries = 60)
    void aFixedNumberOfRowsGivesASumTheBandOfALargeTable(
            @ForAll @IntRange(min = 1, max = 80) int rows, @ForAll @IntRange(min = 15, max = 90) int days) {
        double[] sums =
                IntStream.range(0, days).mapToDouble(day -> near(101_000)).toArray();

        assertThat(Scenario.of(MetricKind.SUM, days, rows, day -> sums[day]).last(rule(AUTO)))
                .isEqualTo(
                        Scenario.of(MetricKind.SUM, days, 1e6, day -> sums[day]).last(rule(AUTO)));
    }

    @Property(seed = "2", tries = 30)
    void aSummaryFailsOnTheDaysThatItsSourceDoes(@ForAll long seed) {
        Random draws = new Random(seed);
        double[] factors = {0, 0.5, 2};
        double[] rows = IntStream.range(0, 200)
                .mapToDouble(day -> Math.rint(shop(day, draws) * (day % 23 == 22 ? factors[draws.nextInt(3)] : 1)))
                .toArray();

        assertThat(summary(200, day -> rows[day]).failures(rule(AUTO), 0))
                .isEqualTo(counts(200, day -> rows[day]).failures(rule(AUTO), 0))
                .hasSizeGreaterThanOrEqualTo(8);
    }

    @Property(seed = "3", tries = 100)
    void aFixedCountFailsWhenItLosesAThirdOrDoubles(
            @ForAll @IntRange(min = 1, max = 100) int rows,
            @ForAll @IntRange(min = 14, max = 90) int first,
            @ForAll boolean auto) {
        IntToDoubleFunction count = day -> day == first ? Math.floor(0.7 * rows) : day == first + 20 ? 2 * rows : rows;

        assertThat(counts(first + 30, count).failures(rule(auto ? AUTO : SAME_WEEKDAY), 0))
                .containsExactly(first, first + 20);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void sevenRowsFailOnlyWhereThereWereAlwaysTen(Rule rule) {
        assertThat(counts(66, day -> day >= 60 ? 7 : 10).failures(rule, 0)).isEqualTo(range(60, 66));
        assertThat(counts(61, day -> day == 60 ? 7 : isWeekend(day) ? 4 : 10).failures(rule, 0))
                .containsExactly(60);
        assertThat(counts(61, day -> day == 60 ? 7 : poisson(10, random)).failures(rule, 0))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aCountThatVariesALittleIsAllowedALittle(Rule rule) {
        Scenario scenario = counts(200, day -> 20 + random.nextInt(3) - 1);

        assertThat(scenario.failures(rule, 0)).isEmpty();
        assertThat(scenario.put(date(200), 12, 0).last(rule).failed()).isTrue();
    }

    @Test
    void aShareOfFixedRowsThatNeverVariedHasNoSamplingNoise() {
        assertThat(Scenario.of(MetricKind.SHARE, 70, 1, day -> day == 60 ? 1 : 0)
                        .failures(SHARE, 0))
                .containsExactly(60);
        assertThat(Scenario.of(MetricKind.SHARE, 150, 10, day -> day < 60 ? 0.1 : 0.3)
                        .failures(SHARE, 0))
                .isEqualTo(range(60, 150));
    }

    @Test
    void aShareKeepsItsSamplingNoiseWhereItsRowsOrItsHitsVary() {
        assertThat(Scenario.over(MetricKind.SHARE, 61, day -> 6 + 4 * (day % 3), day -> day == 60 ? 0.3 : 0.1)
                        .failures(SHARE, 0))
                .isEmpty();
        assertThat(Scenario.of(MetricKind.SHARE, 300, 10, day -> day % 40 == 39 ? 0.1 : 0)
                        .failures(SHARE, 0))
                .as("the first stray null shows that they occur")
                .containsExactly(39);
    }
}
