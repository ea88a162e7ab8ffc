package io.factwatch.baseline;

import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.factwatch.baseline.HolidayEffects.Place;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HolidayEffectsTest {
    private static final Place DAY = new Place("feast", 0, true);
    private static final Place EVE = new Place("feast", -1, true);
    private static final Place NEARBY = new Place("feast", -3, false);

    /** For each day, its offset from a holiday and a + if it is taken off with it; a dot if none is near. */
    private static Stream<String> places(int from, int to, IntPredicate quiet) {
        HolidayEffects effects =
                new HolidayEffects(day -> Optional.of("feast").filter(unused -> quiet.test(number(day.toString()))));
        return IntStream.range(from, to)
                .mapToObj(day -> effects.placeOf(date(day).toEpochDay()))
                .map(place -> place == null ? "." : place.offset() + (place.adjoining() ? "+" : ""));
    }

    @Test
    void aThursdayHolidayTakesItsEveAndItsLongWeekend() {
        assertThat(places(19, 30, day -> day == 24))
                .containsExactly(".", "-4", "-3", "-2", "-1+", "0+", "1+", "2+", "3+", "4", ".");
    }

    @Test
    void theDaysBetweenHolidaysAWeekApartAreTakenOff() {
        assertThat(places(21, 29, day -> day == 21 || day == 28))
                .containsExactly("0+", "1+", "2+", "3+", "-3+", "-2+", "-1+", "0+");
    }

    @Test
    void aDayThatIsQuietEveryWeekIsNoHoliday() {
        assertThat(places(20, 34, day -> day % 7 == 6)).containsOnly(".");
    }

    @Test
    void theAllowanceFollowsTheHolidaysOwnDip() {
        HolidayEffects effects = new HolidayEffects(QuietDays.NONE);
        effects.learn(DAY, 0, -0.03);
        assertThat(effects.isTakenOff(EVE)).isFalse();
        assertThat(effects.allowedDip(EVE)).isCloseTo(0.11, within(1e-9));

        effects.learn(DAY, 365, -0.3);
        assertThat(Stream.of(EVE, NEARBY).map(effects::isTakenOff)).containsExactly(true, false);
        assertThat(Stream.of(EVE, NEARBY, new Place("feast", 4, false)).map(effects::allowedDip))
                .containsExactly(0.55, 0.11, 0.0);

        effects.learn(EVE, 729, -0.2);
        assertThat(effects.allowedDip(EVE))
                .as("a day that has been seen needs less")
                .isEqualTo(0.275);
    }

    @Test
    void anUnseenHolidayMayDipAsFarAsTheDeepestSoFar() {
        HolidayEffects effects = new HolidayEffects(QuietDays.NONE);
        effects.learn(DAY, 0, -2);
        effects.learn(EVE, 364, -2.5);
        assertThat(effects.allowedDip(new Place("another", 1, true))).isEqualTo(1.4);
    }

    @Test
    void ofAHolidayAndItsObservedDayTheDeeperIsKeptUntilNextYear() {
        HolidayEffects effects = new HolidayEffects(QuietDays.NONE);
        effects.learn(DAY, 100, -0.5);
        effects.learn(DAY, 101, -0.1);
        assertThat(effects.lastTime(DAY)).isEqualTo(-0.5);
        effects.learn(DAY, 465, -0.2);
        assertThat(effects.lastTime(DAY)).isEqualTo(-0.2);
    }
}
