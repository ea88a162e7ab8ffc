package io.factwatch.report;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table's calendar, charts and heat map, cut to a size that keeps a page of 500 tables quick. */
final class TableCharts {
    static final int CALENDAR_DAYS = 371;

    static final int HEAT_DAYS = 60;
    private static final int MOST_CHARTS = 12;
    private static final int MOST_HEAT_ROWS = 30;
    private static final MathContext DIGITS = new MathContext(5);
    private static final Set<String> SHARES = Set.of("null-share", "value-share", "duplicate-rate", "references");

    private static final Map<String, String> UNITS = Map.of(
            "freshness",
            " (hours)",
            "volume",
            " (rows)",
            "grain",
            " (duplicated keys)",
            "restatement",
            " (days that changed)",
            "reconcile",
            " (days that differ)");

    private final NavigableMap<Integer, Health> calendar = new TreeMap<>();
    private final Map<String, List<Point>> series = new TreeMap<>();

    void add(Point point) {
        calendar.merge(point.day(), point.health(), Health::worse);
        // A distribution has a figure only on a day that fails, and the failure shows it.
        if (point.observed() != null
                && Double.isFinite(point.observed())
                && !point.type().equals("distribution")) {
            series.computeIfAbsent(point.series(), unused -> new ArrayList<>()).add(point);
        }
    }

    Figures figures() {
        int last = calendar.isEmpty() ? 0 : calendar.lastKey();
        int first = calendar.isEmpty() ? 1 : Math.max(calendar.firstKey(), last - CALENDAR_DAYS + 1);
        return new Figures(
                first,
                IntStream.rangeClosed(first, last)
                        .mapToObj(day ->
                                calendar.getOrDefault(day, Health.UNKNOWN).letter())
                        .collect(joining()),
                json());
    }

    private String json() {
        series.values().forEach(points -> points.sort(Comparator.comparingInt(Point::day)));
        List<List<Point>> telling = series.values().stream()
                .filter(points -> hasFailure(points)
                        || points.get(0).type().equals("volume")
                        || points.stream().anyMatch(point -> !Objects.equals(point.observed(), 0.0)))
                .sorted(Comparator.comparing((List<Point> points) -> worst(points))
                        .reversed()
                        .thenComparing(points -> points.get(0).segment() != null))
                .toList();
        List<List<Point>> nulls = telling.stream()
                .filter(points -> points.get(0).type().equals("null-share"))
                .toList();
        List<List<Point>> charted = telling.stream()
                .filter(points -> hasFailure(points) || !points.get(0).type().equals("null-share"))
                .toList();
        int heatLast = nulls.stream()
                .mapToInt(points -> points.get(points.size() - 1).day())
                .max()
                .orElse(0);
        int heatFirst = Math.max(
                heatLast - HEAT_DAYS + 1,
                nulls.stream().mapToInt(points -> points.get(0).day()).min().orElse(0));
        return Json.write(Map.of(
                "charts",
                charted.stream().limit(MOST_CHARTS).map(TableCharts::chart).toList(),
                "heatFirst",
                heatFirst,
                "heatLast",
                heatLast,
                "heat",
                nulls.stream()
                        .limit(MOST_HEAT_ROWS)
                        .map(points -> heat(
                                points.stream()
                                        .filter(point -> point.day() >= heatFirst)
                                        .toList(),
                                points.get(0)))
                        .toList(),
                "hidden",
                Math.max(0, charted.size() - MOST_CHARTS) + Math.max(0, nulls.size() - MOST_HEAT_ROWS)));
    }

    private static Map<String, Object> chart(List<Point> points) {
        Point first = points.get(0);
        return Map.of(
                "title",
                first.series() + UNITS.getOrDefault(first.type(), ""),
                "whole",
                first.whole(),
                "share",
                SHARES.contains(first.type()),
                "days",
                points.stream().map(Point::day).toList(),
                "observed",
                figures(points, Point::observed),
                "expected",
                figures(points, Point::expected),
                "lower",
                figures(points, Point::lower),
                "upper",
                figures(points, Point::upper),
                "failed",
                failedDays(points));
    }

    private static Map<String, Object> heat(List<Point> points, Point any) {
        return Map.of(
                "title",
                any.check().equals("null-share") ? any.series().replaceFirst("^null-share · ", "") : any.series(),
                "days",
                points.stream().map(Point::day).toList(),
                "observed",
                figures(points, Point::observed),
                "failed",
                failedDays(points));
    }

    private static List<Integer> failedDays(List<Point> points) {
        return points.stream()
                .filter(point -> point.health().failed())
                .map(Point::day)
                .toList();
    }

    private static List<@Nullable Number> figures(List<Point> points, Function<Point, @Nullable Double> figure) {
        return points.stream()
                .map(figure)
                .<@Nullable Number>map(value -> value == null || !Double.isFinite(value)
                        ? null
                        : Math.abs(value) >= 10_000
                                ? BigDecimal.valueOf(value).setScale(0, RoundingMode.HALF_UP)
                                : BigDecimal.valueOf(value).round(DIGITS))
                .toList();
    }

    private static Health worst(List<Point> points) {
        return points.stream().map(Point::health).reduce(Health.HEALTHY, Health::worse);
    }

    private static boolean hasFailure(List<Point> points) {
        return worst(points).failed();
    }
}
