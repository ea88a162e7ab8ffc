package io.factwatch.distribution;

import io.factwatch.baseline.QuietDays;
import io.factwatch.baseline.Sensitivity;
import io.factwatch.baseline.SeriesContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/** Made-up values for one column: doubles, strings, booleans or local date-times. */
@FunctionalInterface
interface SimulatedColumn {
    /** A Monday, seven weeks before a new year. */
    LocalDate START = LocalDate.of(2025, 11, 10);

    SimulatedColumn AMOUNT =
            row -> Math.round(100 * Math.exp(3 + row.random().nextGaussian() + 0.05 * row.mood())) / 100.0;
    SimulatedColumn STATUS = row -> List.of("Placed", "Placed", "Placed", "Shipped", "Shipped", "Returned late")
            .get(row.random().nextInt(6));
    SimulatedColumn ORDERED_AT =
            row -> row.date().atTime(8, 0).plusSeconds(row.random().nextInt(10 * 3600));

    /** {@code serial} counts the table's rows, and {@code mood} is one normally distributed number for the whole day. */
    record Row(int day, long serial, double mood, SplittableRandom random) {
        LocalDate date() {
            return START.plusDays(day);
        }

        boolean isWeekend() {
            return day % 7 >= 5;
        }
    }

    Object value(Row row);

    /** Columns of sound tables, with all that might be mistaken for a fault. */
    static Map<String, SimulatedColumn> sound() {
        Map<String, SimulatedColumn> columns = new LinkedHashMap<>();
        columns.put("drifting amount", row -> (Double) AMOUNT.value(row) * Math.exp(0.01 * row.day()));
        columns.put("dearer at weekends", row -> (Double) AMOUNT.value(row) * (row.isWeekend() ? 3 : 1));
        columns.put(
                "free on Sundays", row -> row.day() % 7 == 6 && row.random().nextBoolean() ? 0.0 : AMOUNT.value(row));
        columns.put("growing number", row -> (double) row.serial());
        columns.put("growing text", row -> "order-" + row.serial() / 3);
        columns.put("change", row -> row.random().nextGaussian() + 0.05 * row.mood());
        columns.put("year", row -> (double) row.date().getYear());
        columns.put("week", row -> (double) row.date().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
        columns.put("month", row -> row.date().getMonth().name());
        columns.put("rate of the day", row -> Math.round(11_000 + 100 * row.mood()) / 1e4);
        columns.put("batch", row -> "batch " + row.day() + "-" + row.random().nextInt(3));
        columns.put("category", row -> "c" + (int) (25 * Math.pow(row.random().nextDouble(), 2 + 0.1 * row.mood())));
        columns.put(
                "now and then blank",
                row -> row.random().nextDouble() < 0.02 * Math.exp(0.3 * row.mood())
                        ? ""
                        : Long.toHexString(row.random().nextLong()));
        columns.put("summer time", row -> ((LocalDateTime) ORDERED_AT.value(row)).plusHours(row.day() > 40 ? 1 : 0));
        columns.put(
                "ageing date", row -> START.minusDays(row.random().nextInt(300)).atStartOfDay());
        columns.put("flag", row -> row.random().nextDouble() < 0.2 + 0.01 * row.mood());
        return columns;
    }

    /** The column with {@code fault} in a share of the rows of some days. */
    default SimulatedColumn with(IntPredicate days, double share, UnaryOperator<Object> fault) {
        return row -> days.test(row.day()) && row.random().nextDouble() < share ? fault.apply(value(row)) : value(row);
    }

    default NavigableMap<LocalDate, Summary> days(int days, int rows) {
        return days(days, day -> rows, 1);
    }

    default NavigableMap<LocalDate, Summary> days(int days, IntUnaryOperator rows, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        NavigableMap<LocalDate, Summary> history = new TreeMap<>();
        long serial = 0;
        for (int day = 0; day < days; day++) {
            double mood = random.nextGaussian();
            Object[] values = new Object[rows.applyAsInt(day)];
            for (int index = 0; index < values.length; index++) {
                values[index] = value(new Row(day, ++serial, mood, random));
            }
            history.put(START.plusDays(day), summarize(START.plusDays(day), List.of(values)));
        }
        return history;
    }

    static Summary summarize(LocalDate day, List<?> values) {
        Tally tally = new Tally(
                switch (values.getFirst()) {
                    case Double _ -> ValueType.NUMBER;
                    case String _ -> ValueType.TEXT;
                    case Boolean _ -> ValueType.BOOLEAN;
                    default -> ValueType.TIME;
                });
        for (Object value : values) {
            switch (value) {
                case Double number -> tally.addNumber(number);
                case String text -> tally.addText(text);
                case Boolean flag -> tally.addBoolean(flag);
                default ->
                    tally.addTime(
                            ((LocalDateTime) value).toEpochSecond(ZoneOffset.UTC) * 1_000_000, (int) day.toEpochDay());
            }
        }
        return tally.summary();
    }

    static SeriesContext among(int columns) {
        return new SeriesContext(QuietDays.NONE, Set.of(), Set.of(), null, Set.of(), columns);
    }

    /** The numbers of the days that depart when all are judged. */
    static List<Integer> departures(NavigableMap<LocalDate, Summary> history, SeriesContext context) {
        return DistributionJudge.judge(history, history.keySet(), context, Sensitivity.MEDIUM).entrySet().stream()
                .filter(entry -> entry.getValue() instanceof DayVerdict.Departed)
                .map(entry -> (int) (entry.getKey().toEpochDay() - START.toEpochDay()))
                .toList();
    }
}
