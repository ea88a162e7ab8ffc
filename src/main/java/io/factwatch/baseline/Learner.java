package io.factwatch.baseline;

import static io.factwatch.baseline.IndexedSeries.WEEK;

import io.factwatch.common.Words;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Walks through a history one day at a time: it forecasts the day, and then learns from it unless it left the band.
 * Everything but the bands that it hands out is on its {@link Scale}.
 */
final class Learner {
    /** Below this forecast an empty day is a count like any other. */
    private static final double TINY_TABLE = 10;

    /** A month's effect varies by this share of itself, and a holiday's may exceed the last by this factor. */
    private static final double MONTH_SLACK = 0.1;

    private static final double HOLIDAY_SLACK = 1.2;
    /** The standard deviations beyond which a day stands out, and beyond which an error is not learned in full. */
    private static final double NOTABLE = 2;

    private static final double LEARNED_IN_FULL = 2.6;
    /** Slow days come in spells: this share of yesterday's dip, if it passed, is allowed again today. */
    private static final double LINGERING_DIP = 0.4;
    /** A slump ends faster than a forecast follows: this share of the way back to the long-run level is allowed. */
    private static final double RECOVERY = 0.6;
    /** The standard deviations by which the days after a holiday may catch up on it. */
    private static final double CATCHING_UP = 1;
    /** A day within this many half-widths may be chance, and a band that ignored them all would keep narrowing. */
    private static final double NEAR_MISS = 1.5;

    private static final double DUST = 1e-9;
    /** A forecast fades toward 0 without reaching it. */
    private static final double NEGLIGIBLE_ROWS = 0.005;

    private static final int DAYS_TO_KNOW_A_WEEKDAY = 2;
    private static final int DAYS_TO_NOTE_A_LEVEL = 7;
    private static final int DAYS_TO_AWAIT_A_REPAIR = 56;

    /** What is expected of a day: {@code ordinary} if the calendar meant nothing, and {@code expected} as it is. */
    private record Outlook(
            double ordinary,
            double expected,
            double below,
            double above,
            double lower,
            double upper,
            HolidayEffects.@Nullable Place place,
            MonthEffects.@Nullable Effect month,
            boolean repaired) {}

    private final IndexedSeries history;
    private final EmptyDays emptyDays;
    private final CountingNoise noise;
    private final Scale scale;
    private final Strictness strictness;
    private final Smoothers smoothers;
    private final RecentErrors errors;
    /** How many days of each weekday were learned since it was last closed, counted no further than needed. */
    private final int[] weekdayCounts = new int[WEEK];

    private final HolidayEffects holidays;
    private final MonthEffects months = new MonthEffects();
    private final Departures departures = new Departures();

    /** The position that is next to be learned from. */
    private int position;

    private int daysOnAcceptedLevel;
    private int dipIndex = -1;
    private double dip;
    private double lastFall;
    private long lastFallDay;
    private @Nullable String levelNote;
    private long levelNoteDay;

    Learner(
            IndexedSeries history,
            EmptyDays emptyDays,
            CountingNoise noise,
            Scale scale,
            Strictness strictness,
            WarmUp warmUp) {
        this.history = history;
        this.emptyDays = emptyDays;
        this.noise = noise;
        this.scale = scale;
        this.strictness = strictness;
        this.smoothers = warmUp.smoothers();
        this.errors = warmUp.errors();
        this.holidays = new HolidayEffects(history.context().quietDays());
        this.position = warmUp.lastDay() + 1;
        this.daysOnAcceptedLevel = history.levelStart(warmUp.days().get(0)) >= 0 ? WEEK : 0;
        for (int day : warmUp.days()) {
            weekdayCounts[history.weekday(day)]++;
            learnMonth(day, scale.of(history.value(day)), smoothers.forecast(history.weekday(day)));
        }
        smoothers.advance(1);
    }

    /** The band of a day, or null where too little is known about days like it. */
    @Nullable
    Band bandAt(int index) {
        for (; position < index; position++) {
            learn(position);
            smoothers.advance(history.epochDay(position + 1) - history.epochDay(position));
        }
        boolean awaitsLevel = history.levelStart(index) >= 0 && daysOnAcceptedLevel == 0;
        if (index < position || awaitsLevel || weekdayCounts[history.weekday(index)] < DAYS_TO_KNOW_A_WEEKDAY) {
            return null;
        }
        Outlook outlook = outlook(index);
        double expected = withoutDust(scale.back(outlook.expected()), outlook);
        boolean noted = history.epochDay(index) - levelNoteDay <= DAYS_TO_NOTE_A_LEVEL && !outlook.repaired();
        return Band.at(expected, comparison(index, outlook), noted ? levelNote : null)
                .covering(scale.back(outlook.lower()), scale.back(outlook.upper()))
                .covering(scale.back(outlook.upper()), scale.back(outlook.lower()));
    }

    /** Logarithms and smoothing leave a trace in the last digits, which would show where a whole number is meant. */
    private double withoutDust(double expected, Outlook outlook) {

        double whole = Math.rint(expected) + 0.0;
        double dust = scale == Scale.ROWS ? NEGLIGIBLE_ROWS : DUST * Math.abs(scale.back(outlook.upper()));
        return Math.abs(expected - whole) <= dust ? whole : expected;
    }

    private Outlook outlook(int index) {
        int weekday = history.weekday(index);
        double ordinary = smoothers.forecast(weekday);
        double below = reachBelow(index, ordinary);
        double above = reachAbove(index, ordinary);
        double distance = scale.of(history.value(index)) - ordinary;
        boolean repaired = distance > above
                && history.epochDay(index) - lastFallDay <= DAYS_TO_AWAIT_A_REPAIR
                && distance + lastFall >= -below
                && distance + lastFall <= above;
        ordinary -= repaired ? lastFall : 0;

        MonthEffects.Effect month = months.on(history.day(index));
        double expected = ordinary + (month == null ? 0 : month.distance());
        double slack = month == null ? 0 : Math.abs(month.distance()) * MONTH_SLACK;
        double lower = expected - below - slack;
        double upper = expected + above + slack;
        if (month != null && !month.certain()) {
            lower = Math.min(lower, ordinary - below);
            upper = Math.max(upper, ordinary + above);
        }
        HolidayEffects.Place place = holidays.placeOf(history.epochDay(index));
        if (place != null) {
            upper += place.offset() >= 0 ? CATCHING_UP * errors.above(weekday) : 0;
            lower = Math.min(lower, ordinary - Math.hypot(below, scale.step(ordinary, holidays.allowedDip(place))));
            double lastTime = scale.step(ordinary, holidays.lastTime(place));
            if (!Double.isNaN(lastTime)) {
                lower = Math.min(lower, ordinary + lastTime * HOLIDAY_SLACK - below);
                upper = Math.max(upper, ordinary + lastTime * HOLIDAY_SLACK + above);
            }
        }
        return new Outlook(ordinary, expected, below, above, lower, upper, place, month, repaired);
    }

    private double reachBelow(int index, double ordinary) {
        double reach = strictness.reachBelow(errors.below(history.weekday(index)), errors.count());
        double lingering = index == dipIndex + 1 ? LINGERING_DIP * dip : 0;
        return atLeast(reach, -strictness.leastFall(), index, ordinary) + lingering;
    }

    private double reachAbove(int index, double ordinary) {
        int weekday = history.weekday(index);
        double reach = strictness.reachAbove(errors.above(weekday), errors.count(), scale);
        double recovery = RECOVERY * Math.max(0, smoothers.longRunForecast(weekday) - ordinary);
        return atLeast(reach, strictness.leastRise(), index, ordinary) + recovery;
    }

    /** Widens a reach for a level that is hardly known, and to the least change, up or down, and counting noise. */
    private double atLeast(double reach, double leastChange, int index, double ordinary) {
        double doubt = isSettling(index) ? Math.sqrt(1 + 1.0 / Math.max(1, daysOnAcceptedLevel)) : 1;
        double least = scale.step(ordinary, Math.abs(leastChange));
        double counting = scale == Scale.ROWS ? strictness.countingNoise(ordinary) : 0;
        if (counting > 0) {
            double share = Math.sqrt(noise.ofRows(index));
            // The scale plays down changes to a few rows, which is right only as far as they are chance.
            double exact = Math.abs(scale.of(Math.max(1, scale.back(ordinary)) * Math.exp(leastChange))
                    - scale.of(Math.max(1, scale.back(ordinary))));
            least = Math.max(exact + share * (least - exact), share * counting);
        }
        return Math.max(doubt * reach, least);
    }

    private boolean isSettling(int index) {
        return history.levelStart(index) >= 0 && daysOnAcceptedLevel < WEEK;
    }

    private void learn(int index) {
        int weekday = history.weekday(index);
        double value = scale.of(history.value(index));
        if (history.isEmpty(index) && !isTinyCount(index)) {
            weekdayCounts[weekday] = emptyDays.isHabit(index) ? 0 : weekdayCounts[weekday];
            return;
        }
        if (!Double.isFinite(value)) {
            return;
        }
        Outlook outlook = outlook(index);
        double distance = value - outlook.ordinary();
        boolean settling = isSettling(index);
        if (outlook.place() != null && weekdayCounts[weekday] >= DAYS_TO_KNOW_A_WEEKDAY && !settling) {
            double relative = distance / scale.step(outlook.ordinary(), 1);
            holidays.learn(outlook.place(), history.epochDay(index), Double.isFinite(relative) ? relative : 0);
        }
        if (history.isQuiet(index)) {
            return;
        }
        boolean inBand = value >= outlook.lower() && value <= outlook.upper();
        if (weekdayCounts[weekday] < DAYS_TO_KNOW_A_WEEKDAY) {
            weekdayCounts[weekday]++;
            smoothers.setWeekday(weekday, value);
        } else if (settling && (inBand || daysOnAcceptedLevel == 0)) {
            smoothers.shiftLevel((value - outlook.expected()) / ++daysOnAcceptedLevel);
            lastFall = 0;
        } else if (outlook.repaired()) {
            smoothers.shiftLevel(-lastFall);
            lastFall = 0;
            levelNote = null;
        } else {
            learnMonth(index, value, outlook.ordinary());
            learnLevel(index, value, outlook, inBand);
        }
    }

    private void learnLevel(int index, double value, Outlook outlook, boolean inBand) {
        int weekday = history.weekday(index);
        double error = value - outlook.ordinary();
        double halfWidth = error < 0 ? outlook.below() : outlook.above();
        boolean ordinary = Math.abs(error) <= halfWidth;
        HolidayEffects.Place place = outlook.place();
        // Learning from the slow days around Christmas would make the return to work in January alert.
        boolean holidayMood = place != null && (!ordinary || holidays.isTakenOff(place));
        if (inBand && (outlook.month() != null || holidayMood)) {
            return;
        }
        if (ordinary && !departures.continues(error, halfWidth)) {
            departures.endRun(weekday);
            double limit =
                    Math.max(LEARNED_IN_FULL * Math.min(errors.below(weekday), errors.above(weekday)), halfWidth / 10);
            errors.add(weekday, error);
            dipIndex = index;
            dip = Math.max(0, -error);
            smoothers.learn(weekday, value, limit);
            return;
        }
        if (!departures.isRunning(error)) {
            if (Math.abs(error) < NEAR_MISS * halfWidth) {
                errors.add(weekday, error);
            } else {
                errors.addOutlier(weekday, error);
            }
        }
        double levelMove = departures.levelMove(error);
        double weekdayMove = levelMove == 0 ? departures.weekdayMove(weekday, error, halfWidth) : 0;
        if (levelMove != 0) {
            smoothers.shiftLevel(levelMove);
            lastFall = Math.min(0, levelMove);
            lastFallDay = history.epochDay(index);
            noteLevel(index, outlook.ordinary(), levelMove);
        } else if (weekdayMove != 0) {
            smoothers.setWeekday(weekday, outlook.ordinary() + weekdayMove);
            noteLevel(index, outlook.ordinary(), weekdayMove);
        }
    }

    private void learnMonth(int index, double value, double ordinary) {
        double distance = value - ordinary;
        int weekday = history.weekday(index);
        double spread = distance < 0 ? errors.below(weekday) : errors.above(weekday);
        boolean standsOut =
                Math.abs(distance) > Math.max(NOTABLE * spread, scale.step(ordinary, strictness.leastFall()));
        months.learn(history.day(index), standsOut ? distance : 0);
    }

    private boolean isTinyCount(int index) {
        int weekday = history.weekday(index);
        return scale == Scale.ROWS
                && weekdayCounts[weekday] >= DAYS_TO_KNOW_A_WEEKDAY
                && scale.back(smoothers.forecast(weekday)) < TINY_TABLE
                && !emptyDays.isOutage(index);
    }

    private void noteLevel(int index, double before, double move) {
        levelNote = NewLevel.note(history.figure(), scale.back(before + move), scale.back(before));
        levelNoteDay = history.epochDay(index);
    }

    private String comparison(int index, Outlook outlook) {
        if (outlook.repaired()) {
            return "the level before the fall that was adopted on " + LocalDate.ofEpochDay(lastFallDay);
        }
        MonthEffects.Effect month = outlook.month();
        String usual = month != null
                ? "the usual " + month.day()
                : "the usual " + (smoothers.hasWeeklyRhythm() ? Words.weekday(history.day(index)) : "day")
                        + " at the recent level";
        HolidayEffects.Place place = outlook.place();
        return place == null || place.offset() == 0 ? usual : usual + ", allowing for " + place.holiday();
    }
}
