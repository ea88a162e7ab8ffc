package io.factwatch.baseline;

import static io.factwatch.baseline.Judgement.Outcome.TOO_HIGH;
import static io.factwatch.baseline.Judgement.Outcome.TOO_LOW;
import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.SAME_WEEKDAY;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.isWeekend;
import static io.factwatch.baseline.Scenario.rule;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class RulePropertiesTest {
    @Provide
    Arbitrary<Baseline> baselines() {
        return Arbitraries.of(AUTO, AUTO, SAME_WEEKDAY, new Mad(28, 3), new RecentMedian(7, new Width.Deviations(3)));
    }

    /** Any size and noise, with empty days, spikes, holidays and sometimes an accepted level. */
    private static Scenario messy(MetricKind figure, int days, long seed) {
        Random random = new Random(seed);
        double size = figure == MetricKind.SHARE ? random.nextDouble() : Math.pow(10, 5 * random.nextDouble() - 1);
        double noise = random.nextInt(3) * random.nextDouble() / 2;
        Scenario scenario = Scenario.of(figure, days, 1 + random.nextInt(500), day -> {
                    double value = size * (isWeekend(day) ? 0.5 : 1) * (1 + noise * random.nextGaussian());
                    value *= random.nextInt(20) == 0 ? 3 * random.nextInt(2) : 1;
                    return switch (figure) {
                        case COUNT -> Math.rint(Math.abs(value));
                        case SHARE -> Math.min(1, Math.abs(value));
                        case SUM, LEVEL -> value;
                    };
                })
                .quiet(Holidays.of("US"));
        return random.nextInt(3) == 0 ? scenario.levelFrom(random.nextInt(days)) : scenario;
    }

    @Property(seed = "1")
    void theOutcomeFollowsFromTheBounds(
            @ForAll("baselines") Baseline baseline,
            @ForAll MetricKind figure,
            @ForAll Direction direction,
            @ForAll long seed) {
        for (Judgement judgement : messy(figure, 120, seed)
                .judgeAll(new Rule(baseline, direction, 0, null, null))
                .values()) {
            double lower = Optional.ofNullable(judgement.lower()).orElse(Double.NEGATIVE_INFINITY);
            double upper = Optional.ofNullable(judgement.upper()).orElse(Double.POSITIVE_INFINITY);
            assertThat(lower).isLessThanOrEqualTo(upper);
            assertThat(judgement.outcome() == TOO_LOW).isEqualTo(judgement.observed() < lower);
            assertThat(judgement.outcome() == TOO_HIGH).isEqualTo(judgement.observed() > upper);
            if (judgement.expected() != null) {
                assertThat(judgement.expected()).isFinite();
                assertThat(direction == Direction.DOWN || judgement.upper() != null || judgement.note() != null)
                        .isTrue();
            }
        }
    }

    @Property(seed = "2")
    void aDayIsJudgedTheSameWithoutTheDaysAfterIt(
            @ForAll("baselines") Baseline baseline,
            @ForAll MetricKind figure,
            @ForAll @IntRange(min = 1, max = 200) int days,
            @ForAll long seed) {
        Scenario longer = messy(figure, 220, seed).levelFrom(150);
        Scenario shorter = messy(figure, days, seed).levelFrom(150);
        assertThat(shorter.last(rule(baseline)))
                .isEqualTo(longer.judgeAll(rule(baseline)).get(date(days - 1)));
    }

    @Property(seed = "3", tries = 40)
    void daysBeyondTheLookbackDoNotMatter(
            @ForAll("baselines") Baseline baseline, @ForAll MetricKind figure, @ForAll long seed) {
        Rule rule = rule(baseline);
        Scenario scenario = messy(figure, 1500, seed);
        Judgement whole = scenario.last(rule);
        assertThat(scenario.withoutDaysBefore(date(1499 - rule.lookbackDays())).last(rule))
                .isEqualTo(whole);
    }
}
