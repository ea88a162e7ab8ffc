package io.factwatch.baseline;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Learns from a table's past loads how long it may stay silent.
 *
 * <p>The next load is due after the table's usual gap, or after a longer one that followed the same time of the week in
 * earlier weeks, such as a night or a weekend. Quiet days put it off further.
 */
public final class Cadence {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration WEEK = Duration.ofDays(7);
    private static final Duration LONGEST_MONTH = Duration.ofDays(31);
    /** Commits this close together are one load. */
    private static final Duration ONE_LOAD = Duration.ofMinutes(10);

    private static final int FEWEST_GAPS = 3;
    private static final int GAPS_CHECKED = 30;
    private static final int PERIODS_COMPARED = 5;
    private static final int LONGEST_CLOSURE_DAYS = 21;
    private static final double REGULAR_SHARE = 0.8;

    private record Gap(Instant from, Instant to) {
        Duration length() {
            return Duration.between(from, to);
        }
    }

    private final List<Instant> loads;
    private final List<Gap> gaps = new ArrayList<>();
    private final ZoneId zone;
    private final QuietDays quiet;

    private Cadence(List<Instant> loads, ZoneId zone, QuietDays quiet) {
        this.loads = loads;
        this.zone = zone;
        this.quiet = quiet;
        for (int i = 1; i < loads.size(); i++) {
            Gap gap = new Gap(loads.get(i - 1), loads.get(i));
            if (gap.length().compareTo(ONE_LOAD) > 0) {
                gaps.add(gap);
            }
        }
    }

    /**
     * The longest silence after the last load that the table's own rhythm explains, with slack.
     *
     * @param loads when the table was loaded, in any order
     * @return empty where the loads are too few or have no regular rhythm
     */
    public static Optional<Duration> allowedGap(List<Instant> loads, ZoneId zone, QuietDays quiet) {
        List<Instant> sorted = loads.stream().distinct().sorted().toList();
        return sorted.size() <= FEWEST_GAPS ? Optional.empty() : new Cadence(sorted, zone, quiet).allowedGap();
    }

    private Optional<Duration> allowedGap() {
        Instant last = loads.get(loads.size() - 1);
        boolean streaming = Duration.between(loads.get(0), last).compareTo(HOUR) >= 0
                && gaps.size() < FEWEST_GAPS
                && gaps.stream().allMatch(gap -> gap.length().compareTo(HOUR) < 0);
        if (streaming) {
            return Optional.of(HOUR);
        }
        if (gaps.size() < FEWEST_GAPS) {
            return Optional.empty();
        }
        List<Gap> recent = gaps.subList(Math.max(0, gaps.size() - GAPS_CHECKED), gaps.size());
        List<Duration> lengths = recent.stream().map(Gap::length).sorted().toList();
        Duration median = lengths.get(lengths.size() / 2);
        Duration usual = median.toDays() >= 27 && median.toDays() <= 31 ? LONGEST_MONTH : median;
        long regular = recent.stream().filter(gap -> isRegular(gap, usual)).count();
        if (regular < REGULAR_SHARE * recent.size()) {
            return Optional.empty();
        }
        return Optional.of(dueAfter(last, usual).plus(slack(usual)));
    }

    private boolean isRegular(Gap gap, Duration usual) {
        Duration due = dueAfter(gap.from(), usual);
        boolean onTime = gap.length().compareTo(due.plus(slack(usual))) <= 0;
        // An extra load between two of a daily or faster rhythm does not break it; sparse loads must keep their pace.
        boolean paced = usual.compareTo(DAY.plus(HOUR)) <= 0
                || gap.length().compareTo(usual.dividedBy(2)) >= 0
                || gap.length().compareTo(DAY.plus(HOUR)) <= 0;
        return onTime && paced;
    }

    private Duration dueAfter(Instant load, Duration usual) {
        Duration due = longer(usual, recurringSilence(load, WEEK, usual));
        if (usual.compareTo(DAY) < 0) {
            due = longer(due, recurringSilence(load, DAY, usual));
        }
        Instant next = load.plus(due);
        for (int day = 0; day < LONGEST_CLOSURE_DAYS && isQuiet(next); day++) {
            next = next.plus(DAY);
            // Put off into a weekend, the load waits for the end of that as well.
            Duration weekend = recurringSilence(next.minus(DAY), WEEK, usual);
            if (usual.compareTo(WEEK.dividedBy(2)) < 0 && weekend.compareTo(DAY) > 0) {
                next = next.minus(DAY).plus(weekend);
            }
        }
        return Duration.between(load, next);
    }

    /** How long the table stayed silent after this time in most other periods: their lower median. */
    private Duration recurringSilence(Instant load, Duration period, Duration usual) {
        Duration jitter = usual.dividedBy(2);
        List<Duration> silences = new ArrayList<>();
        for (long distance = 1; distance <= PERIODS_COMPARED; distance++) {
            for (int sign : new int[] {-1, 1}) {
                Instant then = load.atZone(zone)
                        .plusDays(sign * distance * period.toDays())
                        .toInstant();
                int found = Collections.binarySearch(loads, then.plus(jitter));
                int next = found >= 0 ? found + 1 : -found - 1;
                if (next > 0 && next < loads.size()) {
                    silences.add(Duration.between(then, loads.get(next)));
                }
            }
        }
        silences.sort(null);
        // One earlier week cannot tell a habit from a missed load, except where a weekend would explain it.
        boolean midweek = load.atZone(zone).getDayOfWeek().compareTo(DayOfWeek.FRIDAY) < 0;
        if (silences.size() < (midweek && period.equals(WEEK) ? 2 : 1) || usual.compareTo(WEEK) > 0) {
            return Duration.ZERO;
        }
        return silences.get((silences.size() - 1) / 2);
    }

    private boolean isQuiet(Instant instant) {
        return quiet.reason(LocalDate.ofInstant(instant, zone)).isPresent();
    }

    /** A quarter of the gap, but an hour at least and three days at most. */
    private static Duration slack(Duration usual) {
        Duration quarter = longer(HOUR, usual.dividedBy(4));
        return quarter.toDays() >= 3 ? Duration.ofDays(3) : quarter;
    }

    private static Duration longer(Duration first, Duration second) {
        return first.compareTo(second) >= 0 ? first : second;
    }
}
