package io.factwatch.measure;

import static java.util.stream.Collectors.toCollection;

import java.time.LocalDate;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A history brought up to date, and what that did.
 *
 * @param changed the days on which each measure's stored figure changed
 * @param reread the days that were measured again because their files changed
 * @param fresh the measures that had no history before
 * @param failures why a measure could not be taken
 * @param trimmed the day at the start of the table that lost some of its rows with all the days before it
 * @param read what was read and why
 */
public record Measured(
        History history,
        Map<Measure, Set<Integer>> changed,
        Set<LocalDate> reread,
        Set<Measure> fresh,
        Map<Measure, String> failures,
        @Nullable LocalDate trimmed,
        String read) {

    public static Measured nothing() {
        return new Measured(History.empty("", null), Map.of(), Set.of(), Set.of(), Map.of(), null, "nothing");
    }

    public NavigableSet<LocalDate> changedDays(Collection<Measure> measures) {
        return measures.stream()
                .flatMap(measure -> changed.getOrDefault(measure, Set.of()).stream())
                .filter(day -> day != DayColumn.UNDATED)
                .map(LocalDate::ofEpochDay)
                .collect(toCollection(TreeSet::new));
    }
}
