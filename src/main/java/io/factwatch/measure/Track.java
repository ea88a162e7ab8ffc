package io.factwatch.measure;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * All that is stored for one measure, by segment.
 *
 * @param sketches the HLL sketches of recent days
 * @param exact distinct counts that had to be counted exactly, by the length of their window
 */
record Track(
        Map<String, DaySeries> values,
        Map<String, Map<Integer, byte[]>> sketches,
        Map<Integer, Map<String, DaySeries>> exact) {
    /** Sums of floating-point numbers differ in their last digits with the order of the rows. */
    private static final double ROUNDING = 1e-12;

    static Track empty() {
        return new Track(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    }

    DaySeries series(String segment) {
        return values.computeIfAbsent(segment, unused -> new DaySeries());
    }

    /** Takes over what was {@code measured} on the days that {@code covered} accepts, and returns those that differ. */
    Set<Integer> replace(IntPredicate covered, Track measured, boolean exactValues) {
        Set<Integer> changed = new TreeSet<>();
        measured.values.keySet().forEach(this::series);
        values.forEach((segment, old) -> {
            DaySeries fresh = measured.series(segment);
            Set<Integer> days = new HashSet<>(fresh.values().keySet());
            old.values().keySet().stream().filter(covered::test).forEach(days::add);
            for (int day : days) {
                double difference = Math.abs(old.on(day) - fresh.on(day));
                boolean same = Double.compare(old.on(day), fresh.on(day)) == 0
                        || (!exactValues && difference < ROUNDING * Math.abs(old.on(day)));
                if (!same) {
                    changed.add(day);
                    old.put(day, fresh.on(day));
                }
            }
        });
        sketches.values().forEach(byDay -> byDay.keySet().removeIf(covered::test));
        measured.sketches.forEach((segment, byDay) ->
                sketches.computeIfAbsent(segment, unused -> new TreeMap<>()).putAll(byDay));
        exact.forEach((window, bySegment) -> bySegment
                .values()
                .forEach(series -> series.values()
                        .keySet()
                        .removeIf(last ->
                                IntStream.rangeClosed(last - window + 1, last).anyMatch(covered))));
        return changed;
    }

    void dropSketchesBefore(int day) {
        sketches.values().forEach(byDay -> byDay.keySet().removeIf(sketched -> sketched < day));
    }
}
