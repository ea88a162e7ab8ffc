package io.factwatch.baseline;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The auto baseline for counts, sums and levels. Where it knows too little, the same-weekday rule stands in. */
final class LearnedForecast implements Forecast {
    /**
     * Learning starts afresh for each block of days, from a fixed distance before the block. A day's band then does not
     * depend on which other days are judged with it, nor on how much older history the caller kept.
     */
    private static final int BLOCK_DAYS = 364;
    /** A year and the weeks that it takes to settle, so that every holiday has been seen once. */
    private static final int RUN_UP_DAYS = 420;

    /** Real counts come in clumps, and so vary a little more than independent arrivals would. */
    private static final double COUNTING_MARGIN = 0.8;

    private static final int DAYS_THAT_DECIDE_THE_SCALE = 28;

    private final IndexedSeries history;
    private final EmptyDays emptyDays;
    private final CountingNoise noise;
    private final Strictness strictness;
    private final double minWidth;
    private final MonthlyForecast monthly;
    private final Forecast fallback;
    private final Map<Scale, Optional<Learner>> learners = new EnumMap<>(Scale.class);
    private long block = Long.MIN_VALUE;

    LearnedForecast(Auto baseline, IndexedSeries history, EmptyDays emptyDays, CountingNoise noise, double minWidth) {
        this.noise = noise;
        this.history = history;
        this.emptyDays = emptyDays;
        this.strictness =
                Strictness.of(baseline.sensitivity(), history.context().comparisons());
        this.minWidth = minWidth;
        this.monthly = new MonthlyForecast(history, emptyDays.monthlyLoads(), noise, strictness);
        double tolerance = strictness.tolerance();
        SameWeekday sameWeekday = new SameWeekday(4, Center.MEDIAN, new Width.Tolerance(tolerance, tolerance));
        this.fallback = WindowForecast.of(sameWeekday, history, emptyDays, noise, minWidth);
    }

    @Override
    public Band bandAt(int index) {
        return monthly.bandAt(index).map(band -> band.atLeast(minWidth)).orElseGet(() -> dailyBandAt(index));
    }

    private Band dailyBandAt(int index) {
        long blockOfDay = Math.floorDiv(history.epochDay(index), BLOCK_DAYS);
        if (blockOfDay != block) {
            block = blockOfDay;
            learners.clear();
        }
        int[] recent = history.figure() == MetricKind.COUNT
                ? new int[0]
                : history.latest(
                        index, DAYS_THAT_DECIDE_THE_SCALE, day -> history.isOrdinary(day) && !history.isEmpty(day));
        return learners.computeIfAbsent(scaleOf(recent), this::start)
                .map(learner -> learner.bandAt(index))
                .map(band -> coverCounting(band, index, recent).atLeast(minWidth))
                .orElseGet(() -> fallback.bandAt(index));
    }

    private Optional<Learner> start(Scale scale) {
        int from = history.firstFrom(block * BLOCK_DAYS - RUN_UP_DAYS);
        return Optional.ofNullable(WarmUp.of(history, emptyDays, scale, from))
                .map(warmUp -> new Learner(history, emptyDays, noise, scale, strictness, warmUp));
    }

    /** A figure that keeps to one sign, but for a stray day, and well away from 0, varies by ratios. */
    private Scale scaleOf(int[] recent) {
        if (history.figure() == MetricKind.COUNT) {
            return Scale.ROWS;
        }
        int positive = 0;
        int negative = 0;
        for (int day : recent) {
            positive += history.value(day) > 0 ? 1 : 0;
            negative += history.value(day) < 0 ? 1 : 0;
        }
        if (Math.max(positive, negative) < recent.length - 1) {
            return Scale.LINEAR;
        }
        return positive >= negative ? Scale.POSITIVE : Scale.NEGATIVE;
    }

    private Band coverCounting(Band band, int index, int[] recent) {
        Double expected = band.expected();
        if (expected == null || !history.isTotal() || (history.figure() == MetricKind.SUM && recent.length == 0)) {
            return band;
        }
        double rows = history.figure() == MetricKind.COUNT ? expected : Statistics.median(history.rows(recent));
        return noise.coverCounting(band, index, rows, strictness.deviations() + COUNTING_MARGIN);
    }
}
