package io.factwatch.baseline;

import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayCalendar;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.ManagerParameters;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.Year;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;

/** Public holidays as quiet days, from the Jollyday library. A country's calendar is read when first asked. */
public final class Holidays {
    private static final Map<String, QuietDays> BY_CODE = new ConcurrentHashMap<>();
    /** The days that all of Britain shares leave out Easter Monday and August, when nine in ten Britons are off. */
    private static final Map<String, String> USUAL_SUBDIVISIONS = Map.of("GB", "GB-ENG");

    private static final int FIRST_YEAR = 1900;
    private static final int LAST_YEAR = 2200;
    private static final int YEARS_AROUND = 3;

    private Holidays() {}

    /**
     * The holidays of a country, with the days on which they are observed.
     *
     * @param country an ISO 3166 code in either case, such as "US", or with a subdivision, such as "GB-SCT"
     * @throws IllegalArgumentException if the country or subdivision is unknown; the message lists the valid ones
     */
    public static QuietDays of(String country) {
        return BY_CODE.computeIfAbsent(country.toUpperCase(Locale.ROOT), Holidays::load);
    }

    /** The country codes that {@link #of} knows, in upper case and without subdivisions. */
    public static Set<String> countries() {
        Set<String> codes = new TreeSet<>();
        for (HolidayCalendar calendar : HolidayCalendar.values()) {
            if (calendar.getId().length() == 2) {
                codes.add(calendar.getId().toUpperCase(Locale.ROOT));
            }
        }
        return Collections.unmodifiableSet(codes);
    }

    private static QuietDays load(String code) {
        String[] parts = USUAL_SUBDIVISIONS
                .getOrDefault(code, code)
                .toLowerCase(Locale.ROOT)
                .split("-", 2);
        if (!countries().contains(parts[0].toUpperCase(Locale.ROOT))) {
            throw new IllegalArgumentException("No holidays are known for " + code + "; use one of " + countries());
        }
        String[] subdivision = Arrays.copyOfRange(parts, 1, parts.length);
        if (code.contains("-")) {
            Set<String> known = new TreeSet<>();
            for (String child :
                    manager(parts[0]).getCalendarHierarchy().getChildren().keySet()) {
                known.add((parts[0] + "-" + child).toUpperCase(Locale.ROOT));
            }
            if (!known.contains(code)) {
                throw new IllegalArgumentException("No holidays are known for " + code + "; use "
                        + parts[0].toUpperCase(Locale.ROOT) + (known.isEmpty() ? "" : " or one of " + known));
            }
        }
        Map<Integer, Map<LocalDate, String>> years = new ConcurrentHashMap<>();
        return day -> day.getYear() < FIRST_YEAR || day.getYear() > LAST_YEAR
                ? Optional.empty()
                : Optional.ofNullable(years.computeIfAbsent(day.getYear(), year -> around(year, parts[0], subdivision))
                        .get(day));
    }

    private static HolidayManager manager(String country) {
        return HolidayManager.getInstance(ManagerParameters.create(country));
    }

    /**
     * The holidays of a year and of those around it. The library gives only the day on which a holiday is observed, so a
     * Christmas on a Sunday is recovered as the date that the holiday has in most other years.
     */
    private static Map<LocalDate, String> around(int year, String country, String[] subdivision) {
        Map<LocalDate, String> names = new HashMap<>();
        Map<String, List<MonthDay>> dates = new TreeMap<>();
        for (int each = year - YEARS_AROUND; each <= year + YEARS_AROUND; each++) {
            for (Holiday holiday : manager(country).getHolidays(Year.of(each), subdivision)) {
                String name = holiday.getDescription(Locale.ENGLISH);
                names.merge(holiday.getDate(), name, BinaryOperator.minBy(Comparator.naturalOrder()));
                dates.computeIfAbsent(name, unused -> new ArrayList<>()).add(MonthDay.from(holiday.getDate()));
            }
        }
        dates.forEach((name, seen) -> {
            for (MonthDay date : seen) {
                LocalDate day = date.atYear(year);
                boolean movedNearby =
                        day.minusDays(2).datesUntil(day.plusDays(3)).anyMatch(other -> name.equals(names.get(other)));
                if (movedNearby && Collections.frequency(seen, date) >= YEARS_AROUND) {
                    names.putIfAbsent(day, name);
                }
            }
        });
        return names;
    }
}
