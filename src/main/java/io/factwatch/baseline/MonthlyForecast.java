package io.factwatch.baseline;

import io.factwatch.common.Words;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The auto baseline for a table that is loaded monthly: a load is compared with the last ones, and other days with 0. */
record MonthlyForecast(IndexedSeries history, MonthlyLoads loads, CountingNoise noise, Strictness strictness) {
    private static final int LOADS_COMPARED = 5;
    private static final int LOADS_TO_MEASURE_A_SPREAD = 3;

    /** Empty unless the table is loaded monthly. */
    Optional<Band> bandAt(int index) {
        List<MonthlySchedule> schedules = loads.before(index);
        if (schedules.isEmpty()) {
            return Optional.empty();
        }
        LocalDate day = history.day(index);
        return schedules.stream()
                .filter(schedule -> schedule.allows(day) && (!history.isEmpty(index) || loads.isDue(index)))
                .findFirst()
                .map(schedule -> onSchedule(index, schedule))
                .or(() -> Optional.of(betweenLoads(index)));
    }

    private Band onSchedule(int index, MonthlySchedule schedule) {
        int levelStart = history.levelStart(index);
        int[] days = history.latest(
                index,
                LOADS_COMPARED,
                day -> day >= levelStart
                        && Double.isFinite(history.value(day))
                        && schedule.loads().contains(history.day(day)));
        if (days.length < 2) {
            return Band.unknown("2 earlier monthly loads (found " + days.length + ")");
        }
        double[] values = history.values(days);
        double expected = Statistics.median(values);
        double spread = days.length < LOADS_TO_MEASURE_A_SPREAD ? 0 : Statistics.robustDeviation(values, expected);
        String comparison = "the median of the last " + Words.count(days.length, "monthly load");
        Band band = Band.at(expected, comparison, null)
                .atLeast(Math.max(Math.abs(expected) * strictness.tolerance(), strictness.deviations() * spread));
        double[] rows = history.rows(days);
        boolean fixedRows =
                days.length >= LOADS_TO_MEASURE_A_SPREAD && Arrays.stream(rows).allMatch(count -> count == rows[0]);
        return fixedRows ? band : noise.coverCounting(band, index, Statistics.median(rows), strictness.deviations());
    }

    private Band betweenLoads(int index) {
        Band none = new Band(0.0, 0, 0, "the days between monthly loads", null);
        return noise.coverCounting(none, index, 0, strictness.deviations());
    }
}
