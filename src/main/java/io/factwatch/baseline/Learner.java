package io.factwatch.baseline;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Walks through a history one day at a time: it forecasts the day, and then learns from it unless it left the band.
 * Everything but the bands that it hands out is on its {@link Scale}.
 */
final class Learner {
    private static final int WEEK = 7;
    /** Below this forecast an empty day is a count like any other. */
    private static final double TINY_TABLE = 10;

    /** The degrees of freedom that the spread of the errors is worth, by simulation. */
    private static final double FREEDOM_AT_FIRST = 6;

    private static final double FREEDOM_PER_ERROR = 0.2;
    /** A month's effect varies by this share of itself, and a holiday's may exceed the last by this factor. */
    private static final double MONTH_SLACK = 0.1;

    private static final double HOLIDAY_SLACK = 1.2;
    /** The standard deviations beyond which a day stands out, and an error is not learned in full. */
    private static final double NOTABLE = 2;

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

    private final History history;
    private final EmptyDays emptyDays;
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
    private double lastFall;
    private long lastFallDay;
    private @Nullable String levelNote;
    private long levelNoteDay;

    Learner(History history, EmptyDays emptyDays, Scale scale, Strictness strictness, Opening opening) {
        this.history = history;
        this.emptyDays = emptyDays;
        this.scale = scale;
        this.strictness = strictness;
        this.smoothers = opening.smoothers();
        this.errors = opening.errors();
        this.holidays = new HolidayEffects(history.context().quietDays());
        this.position = opening.lastDay() + 1;
        this.daysOnAcceptedLevel = history.levelStart(opening.days().get(0)) >= 0 ? WEEK : 0;
        for (int day : opening.days()) {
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
        double expected = scale.back(outlook.expected());
        boolean noted = history.epochDay(index) - levelNoteDay <= DAYS_TO_NOTE_A_LEVEL && !outlook.repaired();
        return new Band(expected, expected, expected, comparison(index, outlook), noted ? levelNote : null)
                .covering(scale.back(outlook.lower()), scale.back(outlook.upper()))
                .covering(scale.back(outlook.upper()), scale.back(outlook.lower()));
    }

    private Outlook outlook(int index) {
        int weekday = history.weekday(index);
        double ordinary = smoothers.forecast(weekday);
        double deviations = Chance.withEstimatedSpread(
                strictness.deviations(), FREEDOM_PER_ERROR * errors.count() + FREEDOM_AT_FIRST);
        if (history.levelStart(index) >= 0 && daysOnAcceptedLevel < WEEK) {
            deviations *= Math.sqrt(1 + 1.0 / Math.max(1, daysOnAcceptedLevel));
        }
        double below = Math.max(deviations * errors.below(weekday), scale.step(ordinary, strictness.leastFall()));
        double above = Math.max(deviations * errors.above(weekday), scale.step(ordinary, strictness.leastRise()));
        if (scale == Scale.ROWS) {
            double noise = strictness.countingNoise(ordinary);
            below = Math.max(below, noise);
            above = Math.max(above, noise);
        }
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
            lower = Math.min(lower, ordinary - Math.hypot(below, scale.step(ordinary, holidays.allowedDip(place))));
            double lastTime = scale.step(ordinary, holidays.lastTime(place));
            if (!Double.isNaN(lastTime)) {
                lower = Math.min(lower, ordinary + lastTime * HOLIDAY_SLACK - below);
                upper = Math.max(upper, ordinary + lastTime * HOLIDAY_SLACK + above);
            }
        }
        return new Outlook(ordinary, expected, below, above, lower, upper, place, month, repaired);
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
        boolean settling = history.levelStart(index) >= 0 && daysOnAcceptedLevel < WEEK;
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
        if (inBand && (outlook.month() != null || (outlook.place() != null && !ordinary))) {
            return;
        }
        if (ordinary && !departures.continues(error, halfWidth)) {
            departures.endRun(weekday);
            double limit = Math.max(NOTABLE * Math.min(errors.below(weekday), errors.above(weekday)), halfWidth / 10);
            errors.add(weekday, error);
            smoothers.learn(weekday, value, limit);
            return;
        }
        if (!departures.isRunning(error)) {
            errors.addOutlier(error);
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
        levelNote = Words.newLevel(history.figure(), scale.back(before + move), scale.back(before));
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
