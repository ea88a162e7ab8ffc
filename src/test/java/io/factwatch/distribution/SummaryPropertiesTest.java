package io.factwatch.distribution;

import static io.factwatch.distribution.SimulatedColumn.AMOUNT;
import static io.factwatch.distribution.SimulatedColumn.START;
import static io.factwatch.distribution.SimulatedColumn.STATUS;
import static io.factwatch.distribution.SimulatedColumn.summarize;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.baseline.Holidays;
import io.factwatch.baseline.Sensitivity;
import io.factwatch.baseline.SeriesContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SummaryPropertiesTest {
    @Provide
    Arbitrary<List<?>> values() {
        Arbitrary<?> numbers = Arbitraries.longs().map(Double::longBitsToDouble);
        Arbitrary<?> times = Arbitraries.longs()
                .between(-100_000_000_000L, 300_000_000_000L)
                .map(seconds -> START.atStartOfDay().plusSeconds(seconds));
        return Arbitraries.of(numbers, Arbitraries.doubles(), Arbitraries.strings(), times, Arbitraries.of(true, false))
                .flatMap(each -> each.list().ofMinSize(2).ofMaxSize(40).map(list -> list));
    }

    @Provide
    Arbitrary<SimulatedColumn> columns() {
        return Arbitraries.of(SimulatedColumn.sound().values());
    }

    @Property(seed = "1")
    void theSummariesOfPartsMergeIntoThatOfTheWhole(@ForAll("values") List<?> values) {
        int half = values.size() / 2;
        Summary merged =
                summarize(START, values.subList(half, values.size())).merge(summarize(START, values.subList(0, half)));

        assertThat(merged).isEqualTo(summarize(START, values));
        assertThat(merged.values()).isEqualTo(values.size());
    }

    @Property(seed = "1")
    void packingLosesNothing(@ForAll("values") List<?> values, @ForAll int day) {
        NavigableMap<LocalDate, Summary> days = new TreeMap<>();
        for (int count = 1; count <= values.size(); count += 3) {
            days.put(LocalDate.ofEpochDay((long) day + count * count), summarize(START, values.subList(0, count)));
        }
        days.put(
                LocalDate.ofEpochDay(day),
                new Tally(days.firstEntry().getValue().type()).summary());

        assertThat(Packing.unpack(Packing.pack(days))).isEqualTo(days);
    }

    @Example
    void aColumnsHistoryTakesAFewKilobytes() {
        int bytes = SimulatedColumn.sound().values().stream()
                .mapToInt(column -> Packing.pack(column.days(63, 2_000)).length)
                .max()
                .orElseThrow();

        assertThat(bytes).isLessThan(5_000);
    }

    @Example
    void manyDifferentValuesHaveTheSameSummary() {
        Set<Summary> summaries = new HashSet<>();
        for (int number = 10_000; number < 20_000; number++) {
            summaries.add(summarize(START, List.of("user" + number + "@example.org")));
        }

        assertThat(summaries).hasSize(Buckets.COUNT);
    }

    @Property(seed = "1", tries = 25)
    void judgingNightByNightAgreesWithAReplay(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int from = random.nextInt(10, 60);
        int to = from + random.nextInt(15);
        double factor = List.of(3.0, 100.0, -1.0).get(random.nextInt(3));
        NavigableMap<LocalDate, Summary> history = AMOUNT.with(
                        day -> day >= from && day <= to, 1, value -> (Double) value * factor)
                .days(75, day -> 200, seed);
        Set<LocalDate> failed = new HashSet<>();
        SeriesContext context = new SeriesContext(Holidays.of("US"), failed, Set.of(), null, Set.of(), 10);
        NavigableMap<LocalDate, DayVerdict> replayed =
                DistributionJudge.judge(history, history.keySet(), context, Sensitivity.MEDIUM);

        for (LocalDate day : history.keySet()) {
            DayVerdict nightly = DistributionJudge.judge(
                            history.headMap(day, true), List.of(day), context, Sensitivity.MEDIUM)
                    .get(day);
            assertThat(nightly).isEqualTo(replayed.get(day));
            if (nightly instanceof DayVerdict.Departed) {
                failed.add(day);
            }
        }
    }

    @Property(seed = "1", tries = 50)
    void lateRowsOfTheSameKindAreNoChange(@ForAll("columns") SimulatedColumn column, @ForAll long seed) {
        Summary earlier = column.days(1, day -> 500, seed).get(START);
        Summary now = column.days(1, day -> 600, seed).get(START);

        assertThat(SummaryChange.between(earlier, now, 10)).isEmpty();
    }

    @Example
    void aRewriteIsNamedButAnAdvancingStatusOrANewLoadTimeIsNot() {
        SimulatedColumn loadedAt = row -> START.atTime(23, 5);

        assertThat(Stream.of(
                        change(AMOUNT, AMOUNT.with(day -> true, 1, value -> (Double) value * 10)),
                        change(STATUS, STATUS.with(day -> true, 1, value -> "unknown")),
                        change(STATUS, row -> "Delivered"),
                        change(
                                loadedAt,
                                loadedAt.with(day -> true, 1, value -> ((LocalDateTime) value).plusHours(80)))))
                .containsExactly(
                        "all values are about 10 times their earlier size",
                        "all values are placeholders for a missing value (before, 0%)",
                        "none",
                        "none");
    }

    private static String change(SimulatedColumn earlier, SimulatedColumn now) {
        return SummaryChange.between(
                        earlier.days(1, 500).get(START), now.days(1, 500).get(START), 10)
                .map(Departure::sentence)
                .orElse("none");
    }
}
