package io.factwatch.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SmoothersTest {
    private static final double[] SLOW_WEEKEND = {0, 0, -3, -3, 0, 0, 0};

    private static Smoothers after(int days, Smoothers smoothers, IntToDoubleFunction value) {
        for (int day = 0; day < days; day++) {
            smoothers.learn(day % 7, value.applyAsDouble(day), 10);
            smoothers.advance(1);
        }
        return smoothers;
    }

    private static Smoothers flat(double trend) {
        return new Smoothers(100, new double[7], trend, 1, 1);
    }

    @Test
    void theyStartWithTheModelThatFittedBetter() {
        assertThat(new Smoothers(100, SLOW_WEEKEND, 0, 0.1, 1).forecast(2)).isCloseTo(97, within(1e-6));
        assertThat(new Smoothers(100, SLOW_WEEKEND, 0, 1, 0.1).forecast(2)).isCloseTo(100, within(1e-6));
        assertThat(flat(0).hasWeeklyRhythm()).as("a tie goes to the simpler").isFalse();
    }

    @Test
    void aRhythmAndATrendThatBeginLaterAreLearned() {
        Smoothers weekly = after(210, flat(0), day -> 100 + SLOW_WEEKEND[day % 7]);

        assertThat(weekly.hasWeeklyRhythm()).isTrue();
        assertThat(weekly.forecast(2)).isCloseTo(97, within(0.1));
        assertThat(after(300, flat(0), day -> 100 + day).forecast(6)).isCloseTo(400, within(1.0));
    }

    @Test
    void aTrendRunsOnThroughAGapForAWeekAtMost() {
        assertThat(IntStream.of(4, 7, 90).mapToDouble(gap -> {
                    Smoothers smoothers = flat(2);
                    smoothers.advance(gap);
                    return smoothers.forecast(0);
                }))
                .as("one smoother in four has a trend")
                .containsExactly(102.0, 103.5, 103.5);
    }

    @Test
    void theLongRunHasNotFollowedTheLastWeek() {
        Smoothers slumped = after(7, flat(0), day -> 92);

        assertThat(slumped.longRunForecast(0)).isBetween(slumped.forecast(0) + 1, 100.0);
    }

    @Test
    void aWeekdayThatIsSetApartGivesTheSeriesARhythm() {
        Smoothers smoothers = flat(0);
        smoothers.setWeekday(3, 114);

        assertThat(smoothers.hasWeeklyRhythm()).isTrue();
        assertThat(smoothers.forecast(3)).isCloseTo(114, within(1e-3));
        assertThat(smoothers.forecast(4)).isCloseTo(100, within(1e-3));
    }
}
