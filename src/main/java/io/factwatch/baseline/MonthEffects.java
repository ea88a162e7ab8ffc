package io.factwatch.baseline;

import java.time.DayOfWeek;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Days that stand out month after month: a date, the last days, the first or last working day, a quarter's end. */
final class MonthEffects {
    private static final int LAST_DAYS = 3;
    private static final int FIRST_OF_LAST_DAYS = 32;
    private static final int FIRST_WORKING_DAY = FIRST_OF_LAST_DAYS + LAST_DAYS;
    private static final int LAST_WORKING_DAY = FIRST_WORKING_DAY + 1;
    private static final int LAST_DAY_OF_QUARTER = LAST_WORKING_DAY + 1;
    private static final int LAST_WORKING_DAY_OF_QUARTER = LAST_DAY_OF_QUARTER + 1;
    private static final int PLACES = LAST_WORKING_DAY_OF_QUARTER + 1;
    private static final int REMEMBERED = 3;
    /** Months in a row after which a date and a working day that mostly coincide have been told apart. */
    private static final int MONTHS_TO_TELL_APART = 8;

    /**
     * How far a day is expected to lie from an ordinary one.
     *
     * @param certain whether an ordinary day would be a surprise
     */
    record Effect(double distance, boolean certain, String day) {}

    /** For each place in the month its latest distances, newest first, with 0 where it did not stand out. */
    private final double[][] distances = new double[PLACES][REMEMBERED];

    private final int[] streaks = new int[PLACES];

    @Nullable
    Effect on(LocalDate day) {
        int chosen = -1;
        for (int place : placesOf(day)) {
            if (place > 0
                    && usualDistance(place) != 0
                    && (chosen < 0 || place >= LAST_DAY_OF_QUARTER || streaks[place] >= streaks[chosen])) {
                chosen = place;
            }
        }
        if (chosen < 0) {
            return null;
        }
        boolean ambiguous = isFirstWorkingDay(day) != (day.getDayOfMonth() == 1)
                || isLastWorkingDay(day) != (day.getDayOfMonth() == day.lengthOfMonth())
                || (chosen >= 28 && chosen < FIRST_OF_LAST_DAYS);
        boolean certain = streaks[chosen] >= (ambiguous ? MONTHS_TO_TELL_APART : REMEMBERED);
        return new Effect(usualDistance(chosen), certain, name(chosen));
    }

    /** Records how far a day lay from an ordinary one, or 0 if it did not stand out. */
    void learn(LocalDate day, double distance) {
        for (int place : placesOf(day)) {
            if (place > 0) {
                double[] latest = distances[place];
                streaks[place] = distance == 0 ? 0 : distance * latest[0] > 0 ? streaks[place] + 1 : 1;
                latest[2] = latest[1];
                latest[1] = latest[0];
                latest[0] = distance;
            }
        }
    }

    /** The median of three, which is 0 unless two of them stood out on the same side. */
    private double usualDistance(int place) {
        double[] latest = distances[place];
        return Math.max(Math.min(latest[0], latest[1]), Math.min(Math.max(latest[0], latest[1]), latest[2]));
    }

    /** The places that a day holds, with 0 for each kind that it does not. */
    private static int[] placesOf(LocalDate day) {
        int fromEnd = day.lengthOfMonth() - day.getDayOfMonth();
        boolean quarter = day.getMonthValue() % 3 == 0;
        return new int[] {
            day.getDayOfMonth(),
            isFirstWorkingDay(day) ? FIRST_WORKING_DAY : isLastWorkingDay(day) ? LAST_WORKING_DAY : 0,
            fromEnd < LAST_DAYS ? FIRST_OF_LAST_DAYS + fromEnd : 0,
            quarter && isLastWorkingDay(day) ? LAST_WORKING_DAY_OF_QUARTER : 0,
            quarter && fromEnd == 0 ? LAST_DAY_OF_QUARTER : 0
        };
    }

    private static boolean isFirstWorkingDay(LocalDate day) {
        return isWorkingDayNearest(day, day.getDayOfMonth() - 1, DayOfWeek.MONDAY);
    }

    private static boolean isLastWorkingDay(LocalDate day) {
        return isWorkingDayNearest(day, day.lengthOfMonth() - day.getDayOfMonth(), DayOfWeek.FRIDAY);
    }

    private static boolean isWorkingDayNearest(LocalDate day, int daysFromEdge, DayOfWeek besideWeekend) {
        return daysFromEdge == 0
                ? day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0
                : daysFromEdge <= 2 && day.getDayOfWeek() == besideWeekend;
    }

    private static String name(int place) {
        return switch (place) {
            case FIRST_WORKING_DAY -> "first working day of a month";
            case LAST_WORKING_DAY -> "last working day of a month";
            case LAST_DAY_OF_QUARTER -> "last day of a quarter";
            case LAST_WORKING_DAY_OF_QUARTER -> "last working day of a quarter";
            case FIRST_OF_LAST_DAYS -> "last day of a month";
            default -> place > FIRST_OF_LAST_DAYS ? "day near the end of a month" : "day " + place + " of a month";
        };
    }
}
