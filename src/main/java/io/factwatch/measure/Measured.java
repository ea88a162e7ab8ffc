package io.factwatch.measure;

import static java.util.stream.Collectors.toCollection;

import io.factwatch.common.Attempt;
import io.factwatch.common.FactwatchException;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A history brought up to date, and what that did.
 *
 * @param before the history that the previous run left
 * @param measures those that were taken
 * @param readWhole those of them that were taken afresh on every day
 * @param reread the days that were read, because their rows may have changed
 * @param failures why a measure could not be taken
 * @param wholeUnder the day that a table without a day column is measured under
 * @param read what was read and why
 * @param adjustedRows for the days that a change data feed spared reading, how many rows they gained and lost together
 * @param summaries those of each check that watches values, by its name
 */
public record Measured(
        History history,
        History before,
        Set<Measure> measures,
        Set<Measure> readWhole,
        Set<LocalDate> reread,
        Map<Measure, String> failures,
        @Nullable LocalDate wholeUnder,
        String read,
        Map<LocalDate, Long> adjustedRows,
        Map<String, Attempt<Summarized>> summaries) {
    /** Figures that come from the table's rows alone, before any values are summarized. */
    public Measured(
            History history,
            History before,
            Set<Measure> measures,
            Set<Measure> readWhole,
            Set<LocalDate> reread,
            Map<Measure, String> failures,
            @Nullable LocalDate wholeUnder,
            String read) {
        this(history, before, measures, readWhole, reread, failures, wholeUnder, read, Map.of(), Map.of());
    }

    public static Measured nothing() {
        History empty = History.empty("", null);
        return new Measured(empty, empty, Set.of(), Set.of(), Set.of(), Map.of(), null, "nothing");
    }

    public static Measured failed(String cause) {
        History empty = History.empty("", null);
        return new Measured(empty, empty, Set.of(), Set.of(), Set.of(), Map.of(Measure.ROWS, cause), null, "nothing");
    }

    /** Throws if one of these measures could not be taken. */
    public void require(List<Measure> wanted) {
        Stream.concat(wanted.stream(), Stream.of(Measure.ROWS).filter(unused -> !wanted.isEmpty()))
                .flatMap(measure -> Stream.ofNullable(failures.get(measure)))
                .findFirst()
                .ifPresent(cause -> {
                    throw new FactwatchException(cause);
                });
    }

    public Measured with(History added) {
        return new Measured(
                added, before, measures, readWhole, reread, failures, wholeUnder, read, adjustedRows, summaries);
    }

    public Measured withSummaries(Map<String, Attempt<Summarized>> taken) {
        return new Measured(
                history, before, measures, readWhole, reread, failures, wholeUnder, read, adjustedRows, taken);
    }

    /** The days on which a figure of these measures changed, or a summary that this check keeps. */
    public NavigableSet<LocalDate> changedDays(Collection<Measure> wanted, String check) {
        NavigableSet<LocalDate> days = changedDays(wanted);
        Stream.ofNullable(summaries.get(check))
                .flatMap(taken -> taken.value().stream())
                .flatMap(summarized -> summarized.series().stream())
                .forEach(series -> days.addAll(series.changedDays()));
        return days;
    }

    /** The figures as the previous run left them. A measure that it did not take has today's. */
    public History earlier() {
        return history.rolledBackTo(before);
    }

    /** Whether the measure had no history before. */
    public boolean isFresh(Measure measure) {
        return !before.tracks().containsKey(measure.id());
    }

    /** The days on which a stored figure of these measures changed. */
    public NavigableSet<LocalDate> changedDays(Collection<Measure> wanted) {
        return wanted.stream()
                .filter(measure -> !isFresh(measure))
                .flatMap(measure -> history.stored(measure).daysUnlike(before.stored(measure)))
                .collect(toCollection(TreeSet::new));
    }

    /** Whether every row is measured by day, so that a total is the sum of its days. */
    public boolean hasAllDays() {
        return wholeUnder == null && history.readFrom() == null && measures.contains(Measure.ROWS);
    }

    /** The days under which the table's present rows are measured. */
    public List<LocalDate> presentDays() {
        return wholeUnder != null
                ? List.of(wholeUnder)
                : List.copyOf(Days.dates(history.rows().values().keySet()));
    }

    /** A count over all the rows that are measured. */
    public long total(Measure counted) {
        DaySeries series = history.series(counted, Scope.UNSPLIT);
        return (long) (wholeUnder != null ? series.on(wholeUnder) : series.total());
    }

    /** The day at the start of the table that lost some of its rows, as it does when old rows are cut off by their time. */
    public @Nullable LocalDate trimmed() {
        LocalDate start = history.start();
        return start != null
                        && history.rows().on(start) > 0
                        && history.rows().on(start) < before.rows().on(start)
                ? start
                : null;
    }
}
