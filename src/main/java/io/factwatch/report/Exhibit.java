package io.factwatch.report;

import io.factwatch.common.Words;
import io.factwatch.distribution.Histogram;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A small table of figures that shows a failure. */
record Exhibit(String title, List<String> headings, List<Line> rows) {
    /** One row of it. */
    record Line(String label, List<Cell> cells) {}

    /** {@code bar} is the length of a bar in percent, and 0 for none. */
    record Cell(String text, int bar) {
        Cell(String text) {
            this(text, 0);
        }
    }

    static Exhibit ofShares(String title, LocalDate day, List<Histogram.Bar> bars) {
        double largest = bars.stream()
                .mapToDouble(bar -> Math.max(bar.usual(), bar.observed()))
                .max()
                .orElse(1);
        Function<Double, Cell> cell = share -> new Cell(Words.percent(share), (int) Math.ceil(100 * share / largest));
        return new Exhibit(
                title,
                List.of("Values", "Usually", day.toString()),
                bars.stream()
                        .map(bar -> new Line(bar.label(), List.of(cell.apply(bar.usual()), cell.apply(bar.observed()))))
                        .toList());
    }

    /** The days on which a table differs from its source, from the detail {@code by_day} of a reconcile check. */
    static Exhibit ofDifferences(String source, String byDay) {
        return new Exhibit(
                "Days that differ from " + source,
                List.of("Day of the data", "Difference"),
                Stream.of(byDay.split("; ", -1))
                        .map(day -> day.split(": ", 2))
                        .map(day -> new Line(day[0], List.of(new Cell(day[day.length - 1]))))
                        .toList());
    }
}
