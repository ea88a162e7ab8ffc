package io.factwatch.baseline;

import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.SAME_WEEKDAY;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.range;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** A lasting change is one incident, and a backtest, nightly runs and a first run all see the same. */
class ShareReplayTest {
    private static final Rule RULE = new Rule(AUTO, Direction.BOTH, 0.02, null, null);

    private static Scenario shares(int days, IntToDoubleFunction share) {
        return Scenario.of(MetricKind.SHARE, days, 1000, share);
    }

    @Test
    void aStepFailsOnAFirstRunAsInABacktestAndSuggestsAcceptingIt() {
        IntToDoubleFunction step = day -> day < 60 ? 0 : 0.024;

        assertThat(shares(371, step).alertingFrom(30).failures(RULE, 30)).isEqualTo(range(60, 371));
        Judgement firstRun = shares(371, step).alertingFrom(370).last(RULE);
        assertThat(firstRun.failed()).isTrue();
        assertThat(firstRun.note()).contains("about 2.4% since " + date(60), "`accept --new-level`");
        assertThat(shares(61, step).last(RULE).note()).isNull();
    }

    @Test
    void acceptingTheLevelOnAFirstRunEndsTheIncident() {
        assertThat(shares(420, day -> day < 60 ? 0 : 0.024).levelFrom(370).failures(RULE, 370))
                .isEmpty();
    }

    @Test
    void aNoisyLevelAtTheEdgeOfTheBandIsOneIncidentThatARepairEnds() {
        IntToDoubleFunction share = day -> day < 60 || day >= 300 ? 0.001 : 0.024 - 0.006 * (day % 3 == 2 ? 1 : 0);

        assertThat(shares(330, share).failures(RULE, 0)).isEqualTo(range(60, 300));
    }

    @Test
    void aSmallerShiftThatLeftTheBandOnceIsLetGo() {
        assertThat(shares(200, day -> day < 60 ? 0.001 : day == 60 ? 0.024 : 0.016)
                        .failures(RULE, 0))
                .containsExactly(60, 61);
    }

    @Test
    void aColumnThatWasAddedOrATrialDoesNotHoldATableToItsFirstDays() {
        assertThat(shares(200, day -> day < 60 ? 1 : 0.05).failures(RULE, 0)).isEqualTo(range(60, 67));
        assertThat(shares(200, day -> day < 10 ? 0 : 0.05).failures(RULE, 0)).isEqualTo(range(10, 101));
        assertThat(shares(200, day -> day < 60 ? 0.05 : 1).failures(RULE, 0)).isEqualTo(range(60, 200));
    }

    @Test
    void aLevelIsAdoptedAfterTwoYearsWithANote() {
        Scenario scenario = shares(900, day -> day < 60 ? 0.01 : 0.3);

        assertThat(scenario.failures(RULE, 0)).isEqualTo(range(60, 790));
        assertThat(scenario.failed(60, 790).on(790, RULE).note()).contains("about 30%, where it was about 1%");
        assertThat(scenario.last(RULE).failed()).isFalse();
    }

    @Test
    void anIncidentAtTheEdgeOfTheLookbackIsNoBaseline() {
        assertThat(shares(1200, day -> day >= 90 && day < 160 ? 0.3 : 0.01)
                        .last(RULE)
                        .failed())
                .isFalse();
    }

    @Provide
    Arbitrary<Baseline> baselines() {
        return Arbitraries.of(AUTO, AUTO, SAME_WEEKDAY, new Mad(28, 3), new RecentMedian(7, new Width.Deviations(3)));
    }

    /** Steps, repairs and spikes over any number of rows; the same seed gives the same days at any length. */
    private static Scenario eventful(int days, long seed) {
        Random random = new Random(seed);
        int rows = (int) Math.pow(10, 4 * random.nextDouble());
        double usual = random.nextInt(5) / 4.0;
        double noise = random.nextInt(3) * 0.005;
        Scenario scenario = shares(0, day -> 0).quiet(Holidays.of("US"));
        if (random.nextInt(3) == 0) {
            int accepted = random.nextInt(100);
            scenario = random.nextBoolean() ? scenario.levelFrom(accepted) : scenario.accepted(accepted, accepted + 20);
        }
        double level = usual;
        for (int day = 0; day < days; day++) {
            if (random.nextInt(25) == 0) {
                level = random.nextBoolean() ? usual : usual + 0.1 * random.nextGaussian();
            }
            double share = random.nextInt(30) == 0 ? random.nextDouble() : level + noise * random.nextGaussian();
            scenario.put(date(day), Math.rint(Math.max(0, Math.min(1, share)) * rows) / rows, rows);
        }
        return scenario;
    }

    @Property(seed = "1", tries = 40)
    void aBacktestNightlyRunsAndAFirstRunAgree(
            @ForAll("baselines") Baseline baseline, @ForAll Direction direction, @ForAll long seed) {
        Rule rule = new Rule(baseline, direction, 0.02, null, null);
        IntFunction<Scenario> upTo = day -> eventful(day + 1, seed).alertingFrom(day);
        Map<LocalDate, Judgement> backtest = eventful(130, seed).alertingFrom(0).judgeAll(rule);
        for (int day = 0; day < 130; day += 3) {
            Scenario nightly = upTo.apply(day);
            for (int earlier : range(0, day)) {
                if (backtest.get(date(earlier)).failed()) {
                    nightly.failed(earlier, earlier + 1);
                }
            }
            assertThat(backtest.get(date(day)))
                    .as("day %s", day)
                    .isEqualTo(nightly.last(rule))
                    .isEqualTo(upTo.apply(day).last(rule));
        }
    }
}
