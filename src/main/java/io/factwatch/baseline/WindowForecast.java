package io.factwatch.baseline;

import io.factwatch.common.Words;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** The baselines that summarise a window of earlier days: same-weekday, recent-median and mad. */
final class WindowForecast implements Forecast {
    private static final double CHANCE_DEVIATIONS = 3.75;
    /** Stands in for the spread of a history that has none, as a fraction of the expected value. */
    private static final double FLAT_HISTORY_WIDTH = 0.01;

    /** With fewer days, one incident moves the median. */
    private static final int FEWEST_FOR_A_MEDIAN = 3;

    private static final int DAYS_TO_MEASURE_A_LEVEL = 7;

    /** The distances from the expected value to the bounds. */
    private interface Spread {
        Band around(Band point, double expected, double[] values);
    }

    /** Up to {@code size} days are compared with, and never fewer than {@code fewest}. */
    private record Window(boolean sameWeekday, int size, int fewest, Center center) {
        Window {
            fewest = Math.max(1, Math.min(size, fewest));
        }
    }

    private final IndexedSeries history;
    private final EmptyDays emptyDays;
    private final CountingNoise noise;
    private final Window window;
    private final Spread spread;
    private final double minWidth;
    private final double chanceDeviations;

    private WindowForecast(
            IndexedSeries history,
            EmptyDays emptyDays,
            CountingNoise noise,
            Window window,
            Spread spread,
            double minWidth) {
        this.history = history;
        this.emptyDays = emptyDays;
        this.noise = noise;
        this.window = window;
        this.spread = spread;
        this.minWidth = minWidth;
        this.chanceDeviations = SamplingLimits.deviationsAmong(
                CHANCE_DEVIATIONS, history.context().comparisons());
    }

    static Forecast of(
            SameWeekday baseline, IndexedSeries history, EmptyDays emptyDays, CountingNoise noise, double minWidth) {
        Window window = new Window(true, baseline.weeks(), 2, baseline.center());
        return new WindowForecast(history, emptyDays, noise, window, spreadOf(baseline.width(), minWidth), minWidth);
    }

    static Forecast of(
            RecentMedian baseline, IndexedSeries history, EmptyDays emptyDays, CountingNoise noise, double minWidth) {
        int fewest = baseline.width() instanceof Width.Tolerance ? 2 : FEWEST_FOR_A_MEDIAN;
        Window window = new Window(false, baseline.days(), fewest, Center.MEDIAN);
        return new WindowForecast(history, emptyDays, noise, window, spreadOf(baseline.width(), minWidth), minWidth);
    }

    static Forecast of(Mad baseline, IndexedSeries history, EmptyDays emptyDays, CountingNoise noise, double minWidth) {
        Spread spread = (point, expected, values) -> point.atLeast(
                orIfFlat(baseline.multiple() * Statistics.robustDeviation(values, expected), expected, minWidth));
        return new WindowForecast(
                history,
                emptyDays,
                noise,
                new Window(false, baseline.days(), FEWEST_FOR_A_MEDIAN, Center.MEDIAN),
                spread,
                minWidth);
    }

    private static Spread spreadOf(Width width, double minWidth) {
        if (width instanceof Width.Tolerance tolerance) {
            return (point, expected, values) -> point.between(
                    expected - Math.abs(expected) * tolerance.down(), expected + Math.abs(expected) * tolerance.up());
        }
        double count = ((Width.Deviations) width).count();
        return (point, expected, values) ->
                point.atLeast(orIfFlat(count * Statistics.standardDeviation(values), expected, minWidth));
    }

    private static double orIfFlat(double halfWidth, double expected, double minWidth) {
        boolean flat = halfWidth <= Math.abs(expected) * Rule.ROUNDING && minWidth == 0;
        return flat ? Math.abs(expected) * FLAT_HISTORY_WIDTH : halfWidth;
    }

    @Override
    public Band bandAt(int index) {
        int levelStart = history.levelStart(index);
        int skip = (window.size() + 1) / 2;
        int[] earlier = history.latest(index, window.size() + skip, comparableWith(index, levelStart));
        if (levelStart >= 0 && earlier.length < Math.min(window.size(), FEWEST_FOR_A_MEDIAN)) {
            return soonAfterNewLevel(index, levelStart);
        }
        if (earlier.length < window.fewest()) {
            return notEnough(index, earlier.length);
        }
        int[] days = Arrays.copyOf(earlier, Math.min(earlier.length, window.size()));
        Band band = bandFrom(index, days, history.values(days), comparison(index, days.length));
        if (earlier.length - skip < window.fewest() || !band.holds(history.value(index))) {
            return band;
        }
        // A day that passes now, but like the day before it would have failed half a window ago, is on a new level.
        int[] older = Arrays.copyOfRange(earlier, skip, earlier.length);
        double[] olderValues = history.values(older);
        Band before = bandFrom(index, older, olderValues, "");
        double today = history.value(index);
        double last = history.value(days[0]);
        boolean moved = Math.min(today, last) > before.upper() || Math.max(today, last) < before.lower();
        return moved ? band.noting(NewLevel.note(history.figure(), (today + last) / 2, centerOf(olderValues))) : band;
    }

    private IntPredicate comparableWith(int index, int from) {
        int weekday = history.weekday(index);
        return day -> day >= from && (!window.sameWeekday() || history.weekday(day) == weekday) && serves(day);
    }

    private boolean serves(int day) {
        return history.isOrdinary(day) && !emptyDays.isOutage(day);
    }

    /** Until the new level fills a window of its own, the old days keep their shape and move to it. */
    private Band soonAfterNewLevel(int index, int levelStart) {
        int[] since = history.latest(
                index, DAYS_TO_MEASURE_A_LEVEL, day -> day >= levelStart && serves(day) && !history.isEmpty(day));
        double[] moved = new double[since.length];
        double usual = usualBefore(levelStart, index);
        int size = 0;
        for (int day : since) {
            double usualThen = usualBefore(levelStart, day);
            double value = history.isTotal() && window.sameWeekday()
                    ? history.value(day) * usual / usualThen
                    : history.value(day);
            if (Double.isFinite(value)) {
                moved[size++] = value;
            }
        }
        if (size == 0) {
            return Band.unknown("a day on the level accepted from " + history.day(levelStart));
        }
        int[] old = history.latest(levelStart, window.size(), comparableWith(index, 0));
        double level = Statistics.median(Arrays.copyOf(moved, size));
        double[] values = old.length == 0 ? new double[] {level} : history.values(old);
        for (int i = 0; i < old.length; i++) {
            values[i] = history.isTotal() && usual != 0 ? values[i] * level / usual : values[i] + level - usual;
        }
        return bandFrom(index, since, values, "the level accepted from " + history.day(levelStart));
    }

    private double usualBefore(int end, int like) {
        int[] days = history.latest(end, window.size(), comparableWith(like, 0));
        return days.length == 0 ? Double.NaN : centerOf(history.values(days));
    }

    private Band bandFrom(int index, int[] days, double[] values, String comparison) {
        double expected = centerOf(values);
        Band point = Band.at(expected, comparison, null);
        Band band = spread.around(point, expected, values).atLeast(minWidth);
        return switch (history.figure()) {
            case COUNT -> noise.coverCounting(band, index, expected, chanceDeviations);
            case SUM -> noise.coverCounting(band, index, Statistics.median(history.rows(days)), chanceDeviations);
            case SHARE -> noise.coverSampling(band, days, index, chanceDeviations);
            case LEVEL -> band;
        };
    }

    private double centerOf(double[] values) {
        return switch (window.center()) {
            case MEDIAN -> Statistics.median(values);
            case MEAN -> Statistics.mean(values);
        };
    }

    private String comparison(int index, int days) {
        if (days == 1) {
            return "the previous " + unit(index);
        }
        return (window.center() == Center.MEAN ? "the mean" : "the median") + " of the last "
                + Words.count(days, unit(index));
    }

    private Band notEnough(int index, int found) {
        return Band.unknown(Words.count(window.fewest(), "earlier " + unit(index)) + " (found " + found + ")");
    }

    private String unit(int index) {
        return window.sameWeekday() ? Words.weekday(history.day(index)) : "day";
    }
}
