package io.factwatch.benchmark.detection;

import io.factwatch.baseline.Holidays;
import io.factwatch.baseline.Sensitivity;
import io.factwatch.baseline.SeriesContext;
import io.factwatch.benchmark.detection.RowTable.Values;
import io.factwatch.common.Words;
import io.factwatch.distribution.DayVerdict;
import io.factwatch.distribution.DistributionJudge;
import io.factwatch.distribution.Summary;
import io.factwatch.distribution.Tally;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;

/** The {@code distribution} check: the classes and the judge of a nightly run. These days are too small to be sampled. */
record FactwatchValueRule(Sensitivity sensitivity) implements ValueRule {
    private static final Map<Values, Summary> SUMMARIES = new WeakHashMap<>();

    @Override
    public String setting() {
        return "sensitivity " + Words.lowerCase(sensitivity);
    }

    @Override
    public Set<LocalDate> alerts(RowTable table, String column) {
        Set<LocalDate> alerts = new HashSet<>();
        verdicts(table, column).forEach((day, verdict) -> {
            if (verdict instanceof DayVerdict.Departed) {
                alerts.add(day);
            }
        });
        return alerts;
    }

    NavigableMap<LocalDate, DayVerdict> verdicts(RowTable table, String column) {
        NavigableMap<LocalDate, Summary> history = new TreeMap<>();
        for (LocalDate day : table.days().keySet()) {
            history.put(day, SUMMARIES.computeIfAbsent(table.values(day, column), values -> summarize(values, day)));
        }
        // Every column of the table shares the allowance of false alerts, scored or not.
        SeriesContext context = new SeriesContext(
                Holidays.of(table.country()),
                Set.of(),
                Set.of(),
                null,
                history.keySet(),
                table.types().size());
        return DistributionJudge.judge(history, history.keySet(), context, sensitivity);
    }

    private static Summary summarize(Values values, LocalDate day) {
        Tally tally = new Tally(values.type());
        for (Object value : values.present()) {
            if (value instanceof Double number) {
                tally.addNumber(number);
            } else if (value instanceof LocalDateTime time) {
                tally.addTime(time.toEpochSecond(ZoneOffset.UTC) * 1_000_000, (int) day.toEpochDay());
            } else {
                tally.addText((String) value);
            }
        }
        return tally.summary();
    }
}
