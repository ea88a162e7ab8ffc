package io.factwatch.baseline;

import static io.factwatch.baseline.IndexedSeries.WEEK;

import java.time.DayOfWeek;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Tells an outage from a day that is empty by habit or by chance, the same way for every baseline.
 *
 * <p>A run of empty days is judged against the days before the run, so it cannot become its own precedent. Each of its
 * days adds how surprising it is, which lets a table of two rows a day be empty for a day but not for a fortnight.
 */
final class EmptyDays {
    /** Minus the logarithm of a chance of about one in 20,000. */
    private static final double OUTAGE_SURPRISE = 10;

    private static final int WEEKS_COMPARED = 8;
    private static final int WEEKS_TO_FORM_A_HABIT = 4;
    private static final int GAPS_OF_AN_IRREGULAR_TABLE = 5;
    private static final int DAYS_TO_EXPECT_THE_NEXT = 3;
    private static final int WORKING_WEEK = 5;
    private static final int YEAR = 365;

    private final IndexedSeries history;
    private final CountingNoise noise;
    private final MonthlyLoads monthlyLoads;
    private final double surpriseLimit;
    private final BitSet empty = new BitSet();
    private final BitSet outages = new BitSet();
    /** Outages of a week or more, which say nothing about the habits of a weekday. */
    private final BitSet blackouts = new BitSet();
    /** Empty days that belong to the table's week. */
    private final BitSet habitual = new BitSet();
    /** Empty days of a weekday that has hardly been seen, and not seen empty. */
    private final BitSet unprecedented = new BitSet();
    /** For each empty day, the surprise of its run so far. */
    private final double[] surprises;

    private int longestOrdinaryRun;
    private int classified;

    EmptyDays(IndexedSeries history, CountingNoise noise) {
        this.noise = noise;
        this.monthlyLoads = new MonthlyLoads(history);
        this.history = history;
        this.surpriseLimit =
                OUTAGE_SURPRISE + Math.log(Math.max(1, history.context().comparisons()));
        this.surprises = new double[history.isTotal() ? history.size() : 0];
    }

    MonthlyLoads monthlyLoads() {
        return monthlyLoads;
    }

    /** Whether the day is empty and should not be. */
    boolean isOutage(int index) {
        if (!history.isEmpty(index)) {
            return false;
        }
        classifyThrough(index);
        return outages.get(index);
    }

    /** Whether the day is empty and earlier days show that it may be. */
    boolean isExplained(int index) {
        return history.isEmpty(index) && !isOutage(index) && !unprecedented.get(index);
    }

    /** Whether the day is empty as its weekday always is. */
    boolean isHabit(int index) {
        classifyThrough(index);
        return habitual.get(index) && !outages.get(index);
    }

    /** Whether the day must have rows, whatever it turned out to have. */
    boolean needsRows(int index) {
        if (!history.isTotal() || history.isEmpty(index)) {
            return isOutage(index);
        }
        classifyThrough(index);
        return surpriseOf(index, runStart(index)) > surpriseLimit;
    }

    private void classifyThrough(int last) {
        for (; classified <= last; classified++) {
            int index = classified;
            int start = runStart(index);
            if (history.isEmpty(index)) {
                classify(index, start);
            } else if (start > 0 && start < index && !blackouts.get(index - 1)) {
                longestOrdinaryRun = Math.max(longestOrdinaryRun, index - start);
            }
        }
    }

    private void classify(int index, int start) {
        empty.set(index);
        if (history.levelStart(index) >= start) {
            return;
        }
        double surprise = surpriseOf(index, start);
        int[] same = sameWeekdays(index, start);
        unprecedented.set(
                index, index - start < WEEK && same.length < 2 && countEmpty(same, 1) == 0 && !isClosure(index, start));
        surprises[index] = surprise + (index > start ? surprises[index - 1] : 0);
        habitual.set(index, surprise == 0 && !history.isQuiet(index) && !isClosure(index, start));
        if (surprise > 0 && surprises[index] > surpriseLimit) {
            outages.set(index);
        }
        if (isBlackout(index, start)) {
            outages.set(index);
            blackouts.set(start, index + 1);
        }
    }

    private boolean isBlackout(int index, int start) {
        int firstOutage = outages.nextSetBit(start);
        if (firstOutage >= 0 && index - firstOutage >= WEEK) {
            return true;
        }
        if (index - start < WEEK) {
            return false;
        }
        // The run may be older than the series that is left of it.
        return (start == 0 && history.hasFailed(index - 1))
                || (index - start > WEEK + 3 * longestOrdinaryRun && daysWithRows(0, start) >= WEEKS_TO_FORM_A_HABIT);
    }

    private int daysWithRows(int from, int to) {
        int first = Math.max(0, from);
        return to - first - empty.get(first, to).cardinality();
    }

    private int runStart(int index) {
        return index == 0 ? 0 : empty.previousClearBit(index - 1) + 1;
    }

    /** Minus the logarithm of the chance that this day is empty, going by the days before {@code start}. */
    private double surpriseOf(int index, int start) {
        if (!monthlyLoads.before(index).isEmpty()) {
            return monthlyLoads.isDue(index) ? Double.POSITIVE_INFINITY : 0;
        }
        int[] same = sameWeekdays(index, start);
        if (same.length < 2 && countEmpty(same, 1) == 0 && !isClosure(index, start)) {
            return surpriseWhileYoung(index, start, same);
        }
        int empties = countEmpty(same, same.length);
        boolean habit = empties == same.length || countEmpty(same, WEEKS_TO_FORM_A_HABIT) == WEEKS_TO_FORM_A_HABIT;
        if (habit || isClosure(index, start)) {
            return 0;
        }
        double byCounting = surpriseByCounting(index, start, same);
        // A weekday that has rows only some weeks, such as every other Saturday, or in a table loaded monthly.
        boolean rareLoads = empties > 0
                && start > WEEKS_COMPARED
                && daysWithRows(start - YEAR, start) * WEEKS_COMPARED < Math.min(start, YEAR);
        if (empties > WEEKS_TO_FORM_A_HABIT || isOnAndOff(same) || rareLoads) {
            return Math.min(byCounting, -Math.log((double) empties / same.length));
        }
        return Math.min(byCounting, surpriseAmongGaps(start));
    }

    /** A weekday that was seen once or never. A table that had rows day after day may skip one, but not two. */
    private double surpriseWhileYoung(int index, int start, int[] same) {
        int inARow = start - 1 - empty.previousSetBit(start - 1);
        boolean unseen = same.length == 0;
        if (inARow < DAYS_TO_EXPECT_THE_NEXT) {
            if (unseen) {
                return 0;
            }
            // One or two loads say nothing about when the next is due.
            return daysWithRows(0, start) < DAYS_TO_EXPECT_THE_NEXT
                    ? Double.MIN_NORMAL
                    : Math.min(surpriseByCounting(index, start, same), surpriseLimit / 2);
        }
        // A table that began on a Monday and stops on Friday most likely keeps a working week.
        boolean weekend = inARow == WORKING_WEEK
                && IndexedSeries.isWeekend(history.weekday(index))
                && history.day(start).getDayOfWeek() == DayOfWeek.SATURDAY;
        if (unseen && (weekend || history.isQuiet(index))) {
            return 0;
        }
        int[] days = history.latest(start, inARow, day -> true);
        double byCounting =
                Statistics.standardDeviation(history.rows(days)) == 0 && history.figure() == MetricKind.COUNT
                        ? Double.POSITIVE_INFINITY
                        : surpriseByCounting(index, start, days);
        return Math.min(byCounting, index - start >= 2 ? 2 * surpriseLimit : 0.6 * surpriseLimit);
    }

    /** The surprise if rows arrived independently, as many as on the {@code alike} days. */
    private double surpriseByCounting(int index, int start, int[] alike) {
        double[] counts = history.rows(alike);
        if (history.figure() == MetricKind.SUM && (history.rows(index) > 0 || isFixed(counts, start))) {
            // The number of rows does not explain this sum, though the counts that they hold may.
            if (!noise.addsUpCounts(start)) {
                return Double.POSITIVE_INFINITY;
            }
            counts = history.values(alike);
        }
        double mean = Statistics.mean(counts);
        boolean never = isNeverEmpty(start, counts)
                || (history.figure() == MetricKind.COUNT && mean <= surpriseLimit && noise.hasFixedRows(start));
        return never ? Double.POSITIVE_INFINITY : mean;
    }

    private boolean isFixed(double[] rows, int start) {
        return (rows.length >= DAYS_TO_EXPECT_THE_NEXT && Statistics.standardDeviation(rows) == 0)
                || noise.hasFixedRows(start);
    }

    private int[] sameWeekdays(int index, int start) {
        int weekday = history.weekday(index);
        return history.latest(
                start,
                WEEKS_COMPARED,
                day -> history.weekday(day) == weekday && !blackouts.get(day) && !history.isQuiet(day));
    }

    /** Whether a weekday was often empty, and long ago too, unlike one whose outage began at some point. */
    private boolean isOnAndOff(int[] same) {
        int all = countEmpty(same, same.length);
        int newer = countEmpty(same, same.length / 2);
        return all > newer && (newer >= 2 || 2 * all > same.length);
    }

    /** A small table counts as never empty once it has shown as much, or when its count does not vary at all. */
    private boolean isNeverEmpty(int start, double[] sameWeekdays) {
        boolean constant =
                sameWeekdays.length >= WEEKS_TO_FORM_A_HABIT && Statistics.standardDeviation(sameWeekdays) == 0;
        int lastEmpty = empty.previousSetBit(start - 1);
        return constant || (lastEmpty < 0 ? start >= WEEKS_TO_FORM_A_HABIT * WEEK : start - lastEmpty > YEAR);
    }

    /** A table that is loaded in bursts skips days whatever its size. */
    private double surpriseAmongGaps(int start) {
        int from = Math.max(1, start - WEEKS_COMPARED * WEEK);
        int gaps = 0;
        int skipped = 0;
        for (int day = empty.nextSetBit(from); day >= 0 && day < start; day = empty.nextSetBit(day + 1)) {
            if (!habitual.get(day) && !blackouts.get(day) && !history.isQuiet(day)) {
                skipped++;
                gaps += empty.get(day - 1) && !habitual.get(day - 1) ? 0 : 1;
            }
        }
        return gaps < GAPS_OF_AN_IRREGULAR_TABLE
                ? Double.POSITIVE_INFINITY
                : -Math.log((double) skipped / (start - from));
    }

    /** A quiet day on which the table is known to close, or a day of such a closure on the eve of another. */
    private boolean isClosure(int index, int start) {
        boolean bridge = index > start
                && surprises[index - 1] == 0
                && history.context()
                        .quietDays()
                        .reason(history.day(index).plusDays(1))
                        .isPresent()
                && IntStream.range(start, index).anyMatch(history::isQuiet);
        return bridge || (history.isQuiet(index) && closesOnQuietDays(index, start));
    }

    /** True of a table that closes every week, that was empty on most quiet days, or on this one last time. */
    private boolean closesOnQuietDays(int index, int start) {
        int lastHabitual = habitual.previousSetBit(index - 1);
        if (lastHabitual >= WEEK && index - lastHabitual <= WEEK && habitual.get(lastHabitual - WEEK)) {
            return true;
        }
        int[] quiet = history.latest(start, 2 * WEEKS_COMPARED, day -> history.isQuiet(day) && !blackouts.get(day));
        int empties = countEmpty(quiet, quiet.length);
        if (empties >= 2 && 2 * empties > quiet.length) {
            return true;
        }
        for (int day : quiet) {
            if (index - day > YEAR / 2 && history.quietReason(day).equals(history.quietReason(index))) {
                return empty.get(day);
            }
        }
        return false;
    }

    private int countEmpty(int[] days, int newest) {
        int count = 0;
        for (int i = 0; i < Math.min(newest, days.length); i++) {
            count += empty.get(days[i]) ? 1 : 0;
        }
        return count;
    }
}
