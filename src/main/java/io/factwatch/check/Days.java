package io.factwatch.check;

import java.time.LocalDate;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * The days that a check has to speak about.
 *
 * @param newest the newest complete day, or the one that the user named
 * @param judged the days whose verdicts count now
 * @param changed the days whose figures changed
 * @param restated days that changed but are no longer judged, each with the reason
 * @param fillUpTo the last day of the history that a first run fills in
 */
public record Days(
        LocalDate newest,
        NavigableSet<LocalDate> judged,
        Set<LocalDate> changed,
        Map<LocalDate, String> restated,
        LocalDate fillUpTo) {
    public static Days only(LocalDate day) {
        return new Days(day, new TreeSet<>(Set.of(day)), Set.of(), Map.of(), day);
    }
}
