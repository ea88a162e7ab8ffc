package io.factwatch.distribution;

import static io.factwatch.distribution.SimulatedColumn.AMOUNT;
import static io.factwatch.distribution.SimulatedColumn.ORDERED_AT;
import static io.factwatch.distribution.SimulatedColumn.START;
import static io.factwatch.distribution.SimulatedColumn.STATUS;
import static io.factwatch.distribution.SimulatedColumn.among;
import static io.factwatch.distribution.SimulatedColumn.departures;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.factwatch.baseline.QuietDays;
import io.factwatch.baseline.Sensitivity;
import io.factwatch.baseline.SeriesContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DistributionJudgeTest {
    private static final UnaryOperator<Object> CENTS = value -> (Double) value * 100;
    private static final UnaryOperator<Object> TRIPLED = value -> (Double) value * 3;

    private static Arguments fault(String sentence, SimulatedColumn column, double share, UnaryOperator<Object> fault) {
        return arguments(sentence, column.with(day -> day == 30, share, fault));
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                fault("(2[89]|3[0-3])% of values are about 100 times the usual size", AMOUNT, 0.3, CENTS),
                fault("all values are about 1/1,000 of the usual size", AMOUNT, 1, value -> (Double) value / 1000),
                fault(".* are about 3 times the usual size", AMOUNT, 1, TRIPLED),
                fault(".*% of values are negative \\(usually 0%\\)", AMOUNT, 0.1, value -> -(Double) value),
                fault(".*% of values are zero .*", AMOUNT, 0.1, value -> 0.0),
                fault(".*% of values are NaN or infinite .*", AMOUNT, 0.05, value -> Double.NaN),
                fault("all values are whole numbers .*", AMOUNT, 1, value -> Math.ceil((Double) value)),
                fault(".*% of values are one and the same value .*", AMOUNT, 0.3, value -> 19.99),
                fault(".*% of values are placeholders .*", STATUS, 0.1, value -> "N/A"),
                fault(".*% of values are empty or blank .*", STATUS, 0.1, value -> " "),
                fault(".*% of values end in a space .*", STATUS, 0.1, value -> value + " "),
                fault("all values are in upper case .*", STATUS, 1, value -> ((String) value).toUpperCase(Locale.ROOT)),
                fault(".*% of values hold garbled .*", STATUS, 0.1, value -> value + "Ã©"),
                fault(".*% of values are unusually short .*", STATUS, 0.3, value -> ((String) value).substring(0, 3)),
                fault(".*% of values are new to this column .*", STATUS, 0.02, value -> "Stolen"),
                fault(
                        "a frequent value has dropped to 0% of values \\(usually 3.%\\)",
                        STATUS, 1, value -> value.equals("Shipped") ? "Placed" : value),
                fault(".*% of values lie between .*", ORDERED_AT, 0.2, value -> ((LocalDateTime) value).minusHours(8)),
                fault(
                        "no values lie between 12:00 and 14:00 .*",
                        row -> {
                            LocalDateTime time;
                            do {
                                time = (LocalDateTime) ORDERED_AT.value(row);
                            } while (row.day() == 30 && time.getHour() / 2 == 6);
                            return time;
                        },
                        0,
                        value -> value),
                fault(
                        "all values have no time of day .*",
                        ORDERED_AT,
                        1,
                        value -> ((LocalDateTime) value).toLocalDate().atStartOfDay()),
                fault(".* are placeholder dates.*", ORDERED_AT, 0.1, value -> LocalDate.EPOCH.atStartOfDay()),
                fault(
                        ".* are unusually late for their row's day .*",
                        ORDERED_AT,
                        0.5,
                        value -> ((LocalDateTime) value).plusDays(1)),
                fault("no values are true .*", row -> row.random().nextInt(5) == 0, 1, value -> false));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aFaultIsNamedOnItsDayAndNoOther(String sentence, SimulatedColumn column) {
        NavigableMap<LocalDate, Summary> history = column.days(35, 1_000);

        assertThat(departures(history, among(10))).containsExactly(30);
        Departure departure = ((DayVerdict.Departed) verdict(history, 30, among(10))).departure();
        assertThat(departure.sentence()).matches(sentence);
        if (departure.upper() != null) {
            assertThat(departure.upper()).isStrictlyBetween(departure.expected(), departure.observed());
        } else {
            assertThat(departure.lower()).isStrictlyBetween(departure.observed(), departure.expected());
        }
    }

    @Test
    void aWeekOfHistoryIsEnoughAndLessIsSaidToBeTooLittle() {
        NavigableMap<LocalDate, Summary> history =
                AMOUNT.with(day -> day == 7, 1, CENTS).days(8, 200);

        assertThat(verdict(history, 6, among(10))).isEqualTo(new DayVerdict.TooLittleHistory(6, 7));
        assertThat(verdict(history, 7, among(10))).isInstanceOf(DayVerdict.Departed.class);
        assertThat(verdict(history, 8, among(10))).isEqualTo(new DayVerdict.NoValues());
    }

    @Test
    void whatIsUsualOnSundaysIsAFaultOnWednesday() {
        SimulatedColumn column =
                SimulatedColumn.sound().get("free on Sundays").with(day -> day == 37, 0.2, value -> 0.0);

        assertThat(departures(column.days(45, 500), among(10))).containsExactly(37);
    }

    @Test
    void aLastingChangeInTheBusinessIsOneIncidentAndIsThenAdopted() {
        NavigableMap<LocalDate, Summary> history =
                AMOUNT.with(day -> day >= 30, 1, TRIPLED).days(110, 1_000);
        NavigableMap<LocalDate, DayVerdict> verdicts =
                DistributionJudge.judge(history, history.keySet(), among(10), Sensitivity.MEDIUM);

        assertThat(departures(history, among(10))).isEqualTo(range(30, 36));
        assertThat(((DayVerdict.Departed) verdicts.get(START.plusDays(36))).since())
                .isEqualTo(START.plusDays(30));
        assertThat(verdicts.get(START.plusDays(37))).isInstanceOf(DayVerdict.Adopted.class);
    }

    @Test
    void brokenValuesNeverBecomeTheBaselineUnlessAcceptedAsANewLevel() {
        NavigableMap<LocalDate, Summary> history =
                AMOUNT.with(day -> day >= 20, 1, CENTS).days(100, 200);
        Set<LocalDate> accepted = Set.of(START.plusDays(20), START.plusDays(21), START.plusDays(22));

        assertThat(departures(history, among(10))).isEqualTo(range(20, 99));
        assertThat(departures(history, new SeriesContext(QuietDays.NONE, Set.of(), accepted, null, Set.of(), 10)))
                .containsAll(range(23, 99));
        assertThat(departures(
                        history,
                        new SeriesContext(QuietDays.NONE, Set.of(), accepted, START.plusDays(20), Set.of(), 10)))
                .isEmpty();
    }

    @Test
    void aHolidayExcusesAnotherMixButNotBrokenValues() {
        QuietDays holidays = day -> Optional.of("a holiday")
                .filter(_ -> List.of(START.plusDays(25), START.plusDays(30)).contains(day));
        NavigableMap<LocalDate, Summary> history = AMOUNT.with(day -> day == 25, 1, TRIPLED)
                .with(day -> day == 30, 0.3, CENTS)
                .days(35, 1_000);

        assertThat(departures(history, among(10))).containsExactly(25, 30);
        assertThat(departures(history, new SeriesContext(holidays, Set.of(), Set.of(), null, Set.of(), 10)))
                .containsExactly(30);
    }

    @Test
    void whatEachMonthEndBringsAlertsOnlyTheFirstTime() {
        SimulatedColumn column =
                STATUS.with(day -> START.plusDays(day + 1).getDayOfMonth() == 1, 0.4, value -> "Billed");

        assertThat(departures(column.days(120, 500), among(10))).containsExactly(20);
    }

    @Test
    void aHandfulOfRowsDecidesNothing() {
        SimulatedColumn column = AMOUNT.with(day -> day >= 30, 1, TRIPLED);

        assertThat(departures(column.days(32, day -> day == 30 ? 4 : 1_000, 1), among(10)))
                .containsExactly(31);
    }

    @Test
    void sensitivityMovesTheLimit() {
        NavigableMap<LocalDate, Summary> history =
                AMOUNT.with(day -> day == 30, 0.03, value -> 0.0).days(31, 5_000);

        assertThat(Stream.of(Sensitivity.LOW, Sensitivity.MEDIUM)
                        .map(sensitivity ->
                                DistributionJudge.judge(history, List.of(history.lastKey()), among(10), sensitivity)
                                                .lastEntry()
                                                .getValue()
                                        instanceof DayVerdict.Departed))
                .containsExactly(false, true);
    }

    private static DayVerdict verdict(NavigableMap<LocalDate, Summary> history, int day, SeriesContext context) {
        return DistributionJudge.judge(history, List.of(START.plusDays(day)), context, Sensitivity.MEDIUM)
                .get(START.plusDays(day));
    }

    private static List<Integer> range(int first, int last) {
        return IntStream.rangeClosed(first, last).boxed().toList();
    }
}
