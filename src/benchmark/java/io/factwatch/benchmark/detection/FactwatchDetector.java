package io.factwatch.benchmark.detection;

import io.factwatch.baseline.Baseline;
import io.factwatch.baseline.Direction;
import io.factwatch.baseline.Holidays;
import io.factwatch.baseline.Judgement;
import io.factwatch.baseline.MetricKind;
import io.factwatch.baseline.Rule;
import io.factwatch.baseline.Series;
import io.factwatch.baseline.SeriesContext;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * A check as a run applies it, told nothing about the series but its country.
 *
 * @param figure {@code COUNT} for the volume of the table itself, and {@code SUM} for the sum of a summary table that
 *     holds each day's count in one row
 */
record FactwatchDetector(String setting, Baseline baseline, MetricKind figure) implements Detector {
    FactwatchDetector(String setting, Baseline baseline) {
        this(setting, baseline, MetricKind.COUNT);
    }

    @Override
    public BitSet alerts(DailyCounts counts) {
        BitSet alerts = new BitSet();
        judge(counts)
                .forEach((day, judgement) ->
                        alerts.set((int) ChronoUnit.DAYS.between(counts.firstDay(), day), judgement.failed()));
        return alerts;
    }

    /** Every day after the warm-up. */
    NavigableMap<LocalDate, Judgement> judge(DailyCounts counts) {
        List<Series.Point> points = new ArrayList<>();
        SortedSet<LocalDate> judged = new TreeSet<>();
        for (int index = 0; index < counts.rows().length; index++) {
            double count = counts.rows()[index];
            points.add(new Series.Point(counts.day(index), count, figure == MetricKind.SUM ? 1 : count));
            if (index >= DailyCounts.WARM_UP_DAYS) {
                judged.add(counts.day(index));
            }
        }
        SeriesContext context = new SeriesContext(Holidays.of(counts.country()), Set.of(), Set.of(), null, judged, 1);
        return new Rule(baseline, Direction.BOTH, 0, null, null).judge(new Series(figure, points), judged, context);
    }
}
