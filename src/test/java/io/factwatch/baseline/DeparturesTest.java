package io.factwatch.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class DeparturesTest {
    private final Departures departures = new Departures();

    private List<Double> levelMoves(double... errors) {
        return Arrays.stream(errors).mapToObj(departures::levelMove).toList();
    }

    private List<Double> weekdayMoves(double halfWidth, double... errors) {
        return Arrays.stream(errors)
                .mapToObj(error -> departures.weekdayMove(0, error, halfWidth))
                .toList();
    }

    @Test
    void sevenDaysOnOneSideMoveTheLevelByTheirMedian() {
        assertThat(levelMoves(-3, -3, -3, 1, 2, 3, 4, 5, 6)).containsOnly(0.0);
        assertThat(levelMoves(90, 1)).containsExactly(4.0, 0.0);
    }

    @Test
    void aDayInsideTheBandCarriesOnARunOfTwoIfItLiesWellOnTheirSide() {
        levelMoves(2);
        assertThat(departures.continues(0.9, 1)).isFalse();

        levelMoves(2);
        assertThat(DoubleStream.of(0.9, 0.5, -0.9).mapToObj(error -> departures.continues(error, 1)))
                .containsExactly(true, false, false);
    }

    @Test
    void threeWeeksThatAgreeMoveTheirWeekday() {
        assertThat(weekdayMoves(1, 10, 12, 8)).as("within half of each other").containsOnly(0.0);
        assertThat(weekdayMoves(1, 10, 12)).containsExactly(0.0, 11.0);
        assertThat(weekdayMoves(9, -1, 1, -1, 1)).as("on either side").containsOnly(0.0);
    }

    @Test
    void aNewLevelStartsEveryWeekdayAfresh() {
        weekdayMoves(1, 10, 10);
        levelMoves(9, 9, 9, 9, 9, 9, 9);

        assertThat(weekdayMoves(1, 10, 10, 10)).containsExactly(0.0, 0.0, 10.0);
    }
}
