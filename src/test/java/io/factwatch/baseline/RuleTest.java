package io.factwatch.baseline;

import static io.factwatch.baseline.Judgement.Outcome.TOO_HIGH;
import static io.factwatch.baseline.Judgement.Outcome.TOO_LOW;
import static io.factwatch.baseline.Judgement.Outcome.WITHIN;
import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.SAME_WEEKDAY;
import static io.factwatch.baseline.Scenario.counts;
import static io.factwatch.baseline.Scenario.date;
import static io.factwatch.baseline.Scenario.mondays;
import static io.factwatch.baseline.Scenario.rule;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleTest {
    private static final Baseline TWENTY_PERCENT = new SameWeekday(4, Center.MEDIAN, new Width.Tolerance(0.2, 0.2));

    @Test
    void theJudgedDayIsNotInItsOwnBaseline() {
        assertThat(mondays(100, 101, 99, 125).last(rule(TWENTY_PERCENT)))
                .isEqualTo(new Judgement(
                        TOO_HIGH, 125, 100.0, 80.0, 120.0, "the median of the last 3 Mondays", null, false));
    }

    @Test
    void aToleranceIsInclusiveAndMayDifferUpAndDown() {
        Rule rule = rule(new SameWeekday(4, Center.MEAN, new Width.Tolerance(0.07, 0.5)));
        assertThat(mondays(900, 900, 1200, 930).last(rule).outcome()).isEqualTo(WITHIN);
        assertThat(mondays(900, 900, 1200, 929).last(rule).outcome()).isEqualTo(TOO_LOW);
        assertThat(mondays(900, 900, 1200, 1500).last(rule).outcome()).isEqualTo(WITHIN);
    }

    @Test
    void deviationsAreThoseOfTheSample() {
        Judgement judgement =
                mondays(900, 1000, 1100, 1301).last(rule(new SameWeekday(8, Center.MEAN, new Width.Deviations(3))));
        assertThat(judgement.upper()).isEqualTo(1300);
        assertThat(judgement.outcome()).isEqualTo(TOO_HIGH);
    }

    @Test
    void madScalesTheMedianDeviationAndKeepsItsMinimumWidth() {
        Scenario scenario = mondays(980, 990, 1000, 1010, 5000, 1000);
        assertThat(scenario.last(rule(new Mad(28, 3))).upper())
                .isCloseTo(1000 + 3 * 1.4826 * 10, withinPercentage(1e-9));
        assertThat(scenario.last(new Rule(new Mad(28, 3), Direction.BOTH, 200, null, null))
                        .upper())
                .isEqualTo(1200);
    }

    @Test
    void bandsFromASpreadSurviveAFlatHistoryAndExcludeEmptyDays() {
        for (Baseline baseline : List.of(new Mad(28, 3), new SameWeekday(8, Center.MEAN, new Width.Deviations(3)))) {
            Scenario flat = mondays(1000, 1000, 1000, 1000, 1000, 1000, 1000, 1000, 1001);
            assertThat(flat.last(rule(baseline)).outcome()).isEqualTo(WITHIN);
            assertThat(flat.put(date(56), 500, 0).last(rule(baseline)).outcome())
                    .isEqualTo(TOO_LOW);
            assertThat(mondays(20, 100, 180, 100, 0).last(rule(baseline)).outcome())
                    .isEqualTo(TOO_LOW);
        }
    }

    @Test
    void aRecentMedianFailsEmptyDaysInItsFirstWeek() {
        double[] rows = {100, 101, 0, 99, 100, 0};
        assertThat(counts(6, day -> rows[day]).failures(rule(new RecentMedian(7, new Width.Tolerance(0.25, 0.25))), 0))
                .containsExactly(2, 5);
    }

    @Test
    void aDirectionOpensTheOtherSide() {
        Judgement fall = mondays(100, 100, 10).last(new Rule(SAME_WEEKDAY, Direction.UP, 0, null, null));
        assertThat(fall.outcome()).isEqualTo(WITHIN);
        assertThat(fall.lower()).isNull();
        assertThat(mondays(100, 100, 900)
                        .last(new Rule(SAME_WEEKDAY, Direction.DOWN, 0, null, null))
                        .failed())
                .isFalse();
    }

    @Test
    void limitsAreInclusiveAndNeedNoHistory() {
        Rule fixed = new Rule(new Fixed(), Direction.BOTH, 0, 10.0, 20.0);
        assertThat(mondays(9, 10, 20, 21).failures(fixed, 0)).containsExactly(0, 21);
        Judgement first = mondays(5).last(new Rule(AUTO, Direction.BOTH, 0, 10.0, null));
        assertThat(first.outcome()).isEqualTo(TOO_LOW);
        assertThat(first.comparison()).isEqualTo("the floor");
        assertThat(first.brokeLimit()).isTrue();
    }

    @Test
    void aFloorHoldsOnAQuietDay() {
        Scenario scenario =
                mondays(1000, 1000, 400).quiet(day -> Optional.of("closed").filter(reason -> day.equals(date(14))));
        assertThat(scenario.last(rule(SAME_WEEKDAY)).failed()).isFalse();
        assertThat(scenario.last(new Rule(SAME_WEEKDAY, Direction.BOTH, 0, 500.0, null))
                        .failed())
                .isTrue();
    }

    @Test
    void aHistoryBeyondALimitDoesNotFailItsRepair() {
        assertThat(mondays(500, 500, 90)
                        .last(new Rule(SAME_WEEKDAY, Direction.BOTH, 0, null, 100.0))
                        .failed())
                .isFalse();
    }

    @Test
    void aDayThatTheSeriesLacksIsRefused() {
        assertThatThrownBy(() -> mondays(1, 2).on(1, rule(AUTO))).hasMessageContaining("2023-01-03");
    }

    @ParameterizedTest
    @CsvSource({
        "10, , 5, the floor, 10",
        ", 20, 25, the ceiling, 20",
        "10, 20, 5, the floor, 10",
        "10, 20, 25, the ceiling, 20",
        "10, 20, 10, the limits, ",
        "10, 20, 20, the limits, ",
        "10, , 15, the floor, ",
        ", 20, 15, the ceiling, "
    })
    void aJudgementNamesTheLimitThatItIsAbout(Double min, Double max, double rows, String comparison, Double expected) {
        assertThat(mondays(rows).last(new Rule(new Fixed(), Direction.BOTH, 0, min, max)))
                .extracting(Judgement::comparison, Judgement::expected)
                .containsExactly(comparison, expected);
    }

    @Test
    void aFigureThatIsNotANumberFailsOnWhicheverSideIsLimited() {
        Scenario broken = Scenario.of(MetricKind.SUM, 1, 5, day -> Double.NaN);

        assertThat(broken.last(new Rule(new Fixed(), Direction.BOTH, 0, 1.0, null))
                        .outcome())
                .isEqualTo(TOO_LOW);
        assertThat(broken.last(new Rule(new Fixed(), Direction.BOTH, 0, null, 1.0))
                        .outcome())
                .isEqualTo(TOO_HIGH);
        assertThat(broken.last(rule(AUTO)).failed()).isFalse();
    }

    @Test
    void aMissedSecondWeekSaysWhatItIsComparedWith() {
        Scenario scenario = counts(12, day -> day < 8 ? 1000 : 0);

        assertThat(scenario.judgeAll(rule(SAME_WEEKDAY)).values())
                .filteredOn(Judgement::failed)
                .isNotEmpty()
                .allMatch(judgement -> judgement.comparison().equals("a table that has had rows on such days"));
        assertThat(List.of(scenario.on(7, rule(SAME_WEEKDAY)), scenario.on(8, rule(SAME_WEEKDAY))))
                .allMatch(judgement -> judgement.comparison().startsWith("2 earlier"));
    }

    @Test
    void aLevelOfZeroIsNoEmptyDay() {
        assertThat(Scenario.of(MetricKind.LEVEL, 40, 0, day -> day < 39 ? 5 : 0)
                        .last(new Rule(SAME_WEEKDAY, Direction.BOTH, 10, null, null))
                        .failed())
                .isFalse();
    }

    @Test
    void aWindowThatHasMovedNamesBothLevels() {
        assertThat(mondays(1000, 1000, 1000, 1000, 2000, 2200, 1800)
                        .last(rule(SAME_WEEKDAY))
                        .note())
                .endsWith("about 2,000, where it was about 1,000.");
        assertThat(mondays(1000, 1100)
                        .last(rule(new SameWeekday(1, Center.MEDIAN, new Width.Deviations(3))))
                        .comparison())
                .isEqualTo("the previous Monday");
    }

    @Test
    void anAcceptedLevelKeepsTheOldSpreadAsARatioOfATotalAndAsADistanceOtherwise() {
        Rule rule = rule(new RecentMedian(3, new Width.Deviations(1)));
        IntToDoubleFunction figures = day -> day < 3 ? 900 + 100 * day : 2000;

        assertThat(counts(5, figures).levelFrom(3).last(rule).upper()).isEqualTo(2200);
        assertThat(Scenario.of(MetricKind.LEVEL, 5, 0, figures)
                        .levelFrom(3)
                        .last(rule)
                        .upper())
                .isEqualTo(2100);
    }

    @Test
    void aSeriesMustListEachDayOnce() {
        Series.Point point = new Series.Point(date(0), 1, 1);

        assertThatThrownBy(() -> new IndexedSeries(
                        new Series(MetricKind.COUNT, List.of(point, point)),
                        counts(0, day -> 0).history().context()))
                .hasMessageContaining("2023-01-02 follows 2023-01-02");
    }
}
