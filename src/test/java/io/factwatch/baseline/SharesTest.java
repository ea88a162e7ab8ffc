package io.factwatch.baseline;

import static io.factwatch.baseline.Judgement.Outcome.NOT_ENOUGH_HISTORY;
import static io.factwatch.baseline.Judgement.Outcome.TOO_HIGH;
import static io.factwatch.baseline.Judgement.Outcome.WITHIN;
import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.SAME_WEEKDAY;
import static io.factwatch.baseline.Scenario.counts;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.isWeekend;
import static io.factwatch.baseline.Scenario.number;
import static io.factwatch.baseline.Scenario.range;
import static io.factwatch.baseline.Scenario.rule;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SharesTest {
    private static final Rule LEARNED = new Rule(AUTO, Direction.UP, 0.02, null, null);
    private static final Rule BOTH_WAYS = new Rule(AUTO, Direction.BOTH, 0.02, null, null);

    private final Random random = new Random(13);

    static Stream<Rule> rules() {
        return Stream.of(AUTO, SAME_WEEKDAY, new Mad(28, 3), new RecentMedian(7, new Width.Tolerance(0.25, 0.25)))
                .map(baseline -> new Rule(baseline, Direction.UP, 0.02, null, null));
    }

    private static Scenario outageFromDay40(int days) {
        return Scenario.of(MetricKind.SHARE, days, 10_000, day -> day < 40 ? 0.01 : 0.3);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void anOutageFailsForAsLongAsItLasts(Rule rule) {
        assertThat(outageFromDay40(500).alertingFrom(40).failures(rule, 0)).isEqualTo(range(40, 500));
        assertThat(outageFromDay40(500).failed(40, 499).last(rule).expected()).isEqualTo(0.01);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void acceptedDaysEnterTheBaseline(Rule rule) {
        assertThat(outageFromDay40(100)
                        .failed(40, 99)
                        .accepted(40, 99)
                        .last(rule)
                        .outcome())
                .isEqualTo(WITHIN);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void anAcceptedLevelIsWatchedAtOnce(Rule rule) {
        Scenario scenario = outageFromDay40(70).failed(40, 45).levelFrom(40).put(date(46), 0.6, 10_000);
        assertThat(scenario.alertingFrom(45).failures(rule, 45)).containsExactly(46);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void samplingNoiseOverFewRowsSeldomAlerts(Rule rule) {
        for (int rows : new int[] {3, 12, 60}) {
            Scenario scenario = Scenario.of(
                    MetricKind.SHARE,
                    365,
                    rows,
                    day -> random.doubles(rows).filter(draw -> draw < 0.1).count() / (double) rows);
            assertThat(scenario.alertingFrom(0).failures(rule, 0)).hasSizeLessThanOrEqualTo(1);
        }
    }

    @Test
    void aWeekOfHistoryIsEnoughEvenOverFewRows() {
        Scenario scenario =
                Scenario.of(MetricKind.SHARE, 8, 10, day -> day < 7 ? 0 : 1).among(200);
        assertThat(scenario.on(3, LEARNED).outcome()).isEqualTo(NOT_ENOUGH_HISTORY);
        assertThat(scenario.last(LEARNED).outcome()).isEqualTo(TOO_HIGH);
    }

    @Test
    void aFlatShareKeepsItsMinimumWidth() {
        assertThat(Scenario.of(MetricKind.SHARE, 30, 1e6, day -> 0)
                        .last(LEARNED)
                        .upper())
                .isEqualTo(0.02);
    }

    @Test
    void aShareMayHaveAWeeklyRhythm() {
        Scenario scenario = Scenario.of(
                MetricKind.SHARE,
                120,
                10_000,
                day -> (isWeekend(day) || day == 100 ? 0.3 : 0.05) + 0.004 * random.nextGaussian());
        assertThat(scenario.alertingFrom(0).failures(LEARNED, 0)).containsExactly(100);
    }

    @Test
    void theHoustonIceStormFailsAndOrdinaryDaysDoNot() throws IOException {
        String datasets = System.getenv("FACTWATCH_DATASETS");
        assumeTrue(datasets != null, "FACTWATCH_DATASETS is not set");
        List<String> lines = Files.readAllLines(Path.of(datasets, "rows", "houston_flights.csv"));
        Map<LocalDate, double[]> nullsAndRows = new TreeMap<>();
        for (String line : lines.subList(1, lines.size())) {
            String[] fields = line.split(",", 3);
            double[] day = nullsAndRows.computeIfAbsent(LocalDate.parse(fields[0]), unused -> new double[2]);
            day[0] += fields[1].isEmpty() ? 1 : 0;
            day[1]++;
        }
        for (int columns : new int[] {1, 18, 200}) {
            Scenario scenario = Scenario.of(MetricKind.SHARE, 0, 0, day -> 0).among(columns);
            nullsAndRows.forEach((day, counts) -> scenario.put(day, counts[0] / counts[1], counts[1]));
            assertThat(scenario.on(number("2011-02-04"), LEARNED).outcome()).isEqualTo(TOO_HIGH);
            assertThat(scenario.judgeAll(LEARNED).values())
                    .filteredOn(Judgement::failed)
                    .allMatch(judgement -> judgement.observed() > 0.03);
        }
    }

    private static Scenario shares(int days, IntToDoubleFunction share) {
        return Scenario.of(MetricKind.SHARE, days, 1e9, share);
    }

    @ParameterizedTest
    @CsvSource({"2, the median of the last 14 days, 0.28", "3, the median of the last 3 Mondays, 0.58"})
    void aWeekdayThatStandsApartIsFirstAllowedAndAfterThreeWeeksRequired(int weeks, String comparison, double lower) {
        Judgement judgement =
                shares(7 * weeks + 1, day -> day % 7 == 0 ? 0.6 : 0.3).last(BOTH_WAYS);

        assertThat(judgement.comparison()).isEqualTo(comparison);
        assertThat(new double[] {judgement.lower(), judgement.upper()})
                .containsExactly(new double[] {lower, 0.62}, within(1e-3));
    }

    @Test
    void aWeekdayStandsApartOnlyIfMostOfItsDaysLieAThirdOfTheBandAway() {
        BiFunction<Integer, Double, String> comparison =
                (from, distance) -> shares(36, day -> day % 7 == 0 && day >= from ? 0.3 + distance : 0.3)
                        .last(BOTH_WAYS)
                        .comparison();

        assertThat(comparison.apply(7, 0.007)).endsWith("5 Mondays");
        assertThat(List.of(comparison.apply(7, 0.006), comparison.apply(14, 0.019)))
                .allMatch(text -> text.endsWith("35 days"));
    }

    @Test
    void aRestlessWeekdayGetsABandOfItsOwnSpread() {
        Judgement judgement =
                shares(36, day -> day % 7 == 0 ? 0.5 + 0.02 * day / 7 : 0.1).last(BOTH_WAYS);

        assertThat(new double[] {judgement.lower(), judgement.upper()})
                .containsExactly(new double[] {0.44, 0.64}, within(0.005));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void aShareThatOftenStraysOneWayGetsRoomOnThatSideOnly(int side) {
        Judgement judgement =
                shares(36, day -> 0.5 + (day % 4 == 1 ? side * 0.01 : 0)).last(BOTH_WAYS);

        assertThat(new double[] {judgement.lower(), judgement.upper()})
                .containsExactly(side < 0 ? new double[] {0.461, 0.52} : new double[] {0.48, 0.539}, within(0.002));
    }

    @Test
    void anAcceptedLevelTakesTheOldLevelsSpreadForAWeek() {
        Scenario scenario =
                shares(60, day -> day < 40 ? 0.1 + 0.01 * (day % 5) : 0.5).levelFrom(40);
        Judgement before = scenario.on(39, BOTH_WAYS);

        assertThat(scenario.on(46, BOTH_WAYS).upper() - 0.5)
                .isCloseTo(before.upper() - before.expected(), within(1e-6));
        assertThat(scenario.on(47, BOTH_WAYS).upper()).isCloseTo(0.52, within(1e-6));
    }

    @Test
    void oneOddDayAtTheStartOfTheWindowIsNoNewLevel() {
        assertThat(shares(36, day -> day == 0 ? 0.9 : day < 5 ? 0.315 : 0.3)
                        .last(BOTH_WAYS)
                        .note())
                .isNull();
        assertThat(shares(36, day -> day < 5 ? 0.33 : 0.3).last(BOTH_WAYS).note())
                .contains("about 30%, where it was about 33%");
    }
}
