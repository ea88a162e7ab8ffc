package io.factwatch.baseline;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntPredicate;

/** A series and its context by position, for the length of one call to {@link Rule#judge}. */
final class IndexedSeries {
    static final int WEEK = 7;

    /** Three years: two earlier turns of every holiday, and time enough to mend an outage. */
    static final int REACH_DAYS = 1099;

    private static final int DAYS_THAT_SHOW_BOTH_SIGNS = 91;

    private final MetricKind figure;
    private final SeriesContext context;
    private final Series.Point[] points;
    private final long[] epochDays;
    private final int levelStart;
    /** Days before which the figure was recently both positive and negative. */
    private final BitSet signed = new BitSet();

    private final BitSet heldOut = new BitSet();
    private final BitSet quietKnown = new BitSet();
    private final BitSet quiet = new BitSet();
    private int adoptedFrom;

    IndexedSeries(Series series, SeriesContext context) {
        this.figure = series.figure();
        this.context = context;
        this.points = series.points().toArray(new Series.Point[0]);
        this.epochDays = new long[points.length];
        for (int index = 0; index < points.length; index++) {
            epochDays[index] = points[index].day().toEpochDay();
            if (index > 0 && epochDays[index] <= epochDays[index - 1]) {
                throw new IllegalArgumentException(
                        "A series must list each day once, oldest first: " + day(index) + " follows " + day(index - 1));
            }
        }
        findSignedDays();
        LocalDate levelFrom = context.levelFrom();
        this.levelStart = levelFrom == null ? Integer.MAX_VALUE : firstFrom(levelFrom.toEpochDay());
        for (LocalDate day : context.failed()) {
            int index = indexOf(day.toEpochDay());
            if (index >= 0) {
                markFailed(index);
            }
        }
    }

    MetricKind figure() {
        return figure;
    }

    SeriesContext context() {
        return context;
    }

    int size() {
        return points.length;
    }

    LocalDate day(int index) {
        return points[index].day();
    }

    long epochDay(int index) {
        return epochDays[index];
    }

    /** A number from 0 to 6 that is equal for equal weekdays. */
    int weekday(int index) {
        return Math.floorMod(epochDays[index], WEEK);
    }

    /** Whether a {@link #weekday} is Saturday or Sunday. Day 0 of the epoch was a Thursday. */
    static boolean isWeekend(int weekday) {
        return weekday == 2 || weekday == 3;
    }

    double value(int index) {
        return points[index].value();
    }

    double rows(int index) {
        return figure == MetricKind.COUNT ? value(index) : points[index].rows();
    }

    /** The position of a day, or a negative number if the series lacks it. */
    int indexOf(long epochDay) {
        return Arrays.binarySearch(epochDays, epochDay);
    }

    /** The position of the first point on or after a day. */
    int firstFrom(long epochDay) {
        int found = indexOf(epochDay);
        return found >= 0 ? found : -found - 1;
    }

    /** Whether the figure adds up a day's rows, so that a day without any is 0. */
    boolean isTotal() {
        return figure == MetricKind.COUNT || figure == MetricKind.SUM;
    }

    /**
     * Whether the day has nothing to add up. A summary table writes a 0 where its source has no rows, so a sum of 0
     * counts too, unless amounts of both signs may have cancelled out.
     */
    boolean isEmpty(int index) {
        return isTotal() && value(index) == 0 && (rows(index) == 0 || !signed.get(index));
    }

    private void findSignedDays() {
        long positive = Long.MIN_VALUE;
        long negative = Long.MIN_VALUE;
        for (int index = 0; index < points.length; index++) {
            signed.set(index, Math.min(positive, negative) >= epochDays[index] - DAYS_THAT_SHOW_BOTH_SIGNS);
            positive = value(index) > 0 ? epochDays[index] : positive;
            negative = value(index) < 0 ? epochDays[index] : negative;
        }
    }

    Optional<String> quietReason(int index) {
        return context.quietDays().reason(day(index));
    }

    boolean isQuiet(int index) {
        if (!quietKnown.get(index)) {
            quietKnown.set(index);
            quiet.set(index, quietReason(index).isPresent());
        }
        return quiet.get(index);
    }

    /** Records that a day alerted, unless somebody accepted it. */
    void markFailed(int index) {
        if (!context.accepted().contains(day(index))) {
            heldOut.set(index);
        }
    }

    /** Lets the days from {@code from} and before {@code to} into baselines, in place of the days before them. */
    void adoptLevel(int from, int to) {
        heldOut.clear(from, to);
        adoptedFrom = from;
    }

    boolean hasFailed(int index) {
        return heldOut.get(index);
    }

    /** Whether the day may enter a baseline, as far as its value and the context tell. */
    boolean isOrdinary(int index) {
        // The day that starts an accepted level has usually failed: that is how it came to be accepted.
        boolean outage = figure == MetricKind.SHARE && hasFailed(index) && index != levelStart;
        return !outage && index >= adoptedFrom && Double.isFinite(value(index)) && !isQuiet(index);
    }

    /** The position at which the accepted level that holds for {@code index} starts, or -1 if none does. */
    int levelStart(int index) {
        return index >= levelStart ? levelStart : -1;
    }

    /** Up to {@code count} positions before {@code end} and within reach of it that are wanted, newest first. */
    int[] latest(int end, int count, IntPredicate wanted) {
        int[] found = new int[Math.min(count, end)];
        int size = 0;
        long oldest = epochDays[end] - REACH_DAYS;
        for (int index = end - 1; index >= 0 && size < found.length && epochDays[index] >= oldest; index--) {
            if (wanted.test(index)) {
                found[size++] = index;
            }
        }
        return size == found.length ? found : Arrays.copyOf(found, size);
    }

    double[] values(int[] indexes) {
        double[] values = new double[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            values[i] = value(indexes[i]);
        }
        return values;
    }

    double[] rows(int[] indexes) {
        double[] rows = new double[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            rows[i] = rows(indexes[i]);
        }
        return rows;
    }
}
