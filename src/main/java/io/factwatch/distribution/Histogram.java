package io.factwatch.distribution;

import static java.util.Comparator.comparingDouble;

import io.factwatch.common.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A day of a column beside its usual days, in classes that are few and coarse enough to read. */
public final class Histogram {
    private static final int MOST_BARS = 14;
    private static final int MOST_CATEGORIES = 10;
    private static final int SIZES_PER_BAR = NumberClasses.SIZES_PER_DECADE / 2;
    private static final int HOURS_PER_BAR = 4;
    private static final double VISIBLE = 0.001;
    private static final double CHANGED = 0.03;

    /** The share of the values that are in one class. */
    public record Bar(String label, double usual, double observed) {}

    private final Summary today;
    private final List<Summary> usual;
    private final List<Bar> bars = new ArrayList<>();

    private Histogram(Summary today, List<Summary> usual) {
        this.today = today;
        this.usual = usual;
    }

    /** The classes that make up the column's shape, and after them any other that has changed. */
    public static List<Bar> of(Summary today, List<Summary> usual) {
        Histogram histogram = new Histogram(today, usual);
        switch (today.type()) {
            case NUMBER -> histogram.addNumbers();
            case TEXT -> histogram.addText();
            case TIME -> histogram.addTimes();
            case BOOLEAN -> {
                histogram.add("true", day -> day.share(0), true);
                histogram.add("false", day -> 1 - day.share(0), true);
            }
        }
        List<Bar> largest = histogram.bars.stream()
                .sorted(comparingDouble(bar -> -Math.max(bar.usual, bar.observed)))
                .limit(MOST_BARS)
                .toList();
        return histogram.bars.stream().filter(largest::contains).toList();
    }

    private void addNumbers() {
        boolean sizes = !addCategories();
        add("negative", NumberClasses.NEGATIVE, NumberClasses.SIZES, sizes);
        add("zero", NumberClasses.ZERO, 1, sizes);
        for (int step = 0; step < NumberClasses.SIZES; step += SIZES_PER_BAR) {
            add(size(step) + " to " + size(step + SIZES_PER_BAR), NumberClasses.POSITIVE + step, SIZES_PER_BAR, sizes);
        }
        add("NaN or infinite", NumberClasses.NOT_FINITE, 1, true);
        add("more than two decimals", NumberClasses.ROUNDNESS, 1, false);
        add(
                "whole numbers",
                day -> day.share(NumberClasses.ZERO)
                        + day.share(
                                NumberClasses.ROUNDNESS + NumberClasses.WHOLE_STEP,
                                NumberClasses.ROUNDNESS + NumberClasses.ROUNDNESS_STEPS),
                false);
    }

    private static String size(int step) {
        double size = Math.pow(10, (double) step / NumberClasses.SIZES_PER_DECADE - NumberClasses.DECADES_BELOW_ONE);
        return Words.number(BigDecimal.valueOf(size).round(new MathContext(2)).doubleValue());
    }

    /** Whether the column has so few values that each can have a bar. Summaries hold no values, so they go by rank. */
    private boolean addCategories() {
        List<Integer> used = IntStream.range(0, Buckets.COUNT)
                .boxed()
                .filter(bucket -> today.share(bucket) + usually(day -> day.share(bucket)) > 0)
                .sorted(comparingDouble(bucket -> -usually(day -> day.share(bucket))))
                .toList();
        boolean categories = used.size() <= MOST_CATEGORIES;
        for (int rank = 0; categories && rank < used.size(); rank++) {
            int bucket = used.get(rank);
            add(
                    usually(day -> day.share(bucket)) == 0
                            ? "a new value"
                            : rank == 0 ? "most frequent value" : "value no. " + (rank + 1),
                    bucket,
                    1,
                    true);
        }
        return categories;
    }

    private void addText() {
        boolean categories = addCategories();
        for (int step = 0; step < TextClasses.EXACT_LENGTHS; step++) {
            add(Words.count(step + 1L, "character"), TextClasses.LENGTH + step, 1, !categories);
        }
        for (int step = TextClasses.EXACT_LENGTHS, least = step; step < TextClasses.LENGTHS; step += 4, least *= 2) {
            add(
                    Math.max(least, TextClasses.EXACT_LENGTHS + 1) + " to " + (2 * least - 1) + " characters",
                    TextClasses.LENGTH + step,
                    4,
                    !categories);
        }
        List<String> marks = List.of(
                "blank",
                "placeholders",
                "leading space",
                "trailing space",
                "several trailing spaces",
                "garbled",
                "upper case",
                "lower case",
                "capitalized",
                "mixed case",
                "no letters",
                "with digits",
                "with punctuation",
                "several words",
                "not ASCII");
        for (int mark = 0; mark < marks.size(); mark++) {
            add(marks.get(mark), TextClasses.BLANK + mark, 1, false);
        }
    }

    private void addTimes() {
        for (int hour = 0; hour < TimeClasses.HOURS; hour += HOURS_PER_BAR) {
            add(
                    String.format(Locale.ROOT, "%02d:00 to %02d:00", hour, hour + HOURS_PER_BAR),
                    TimeClasses.HOUR + hour,
                    HOURS_PER_BAR,
                    true);
        }
        add("no time of day", TimeClasses.MIDNIGHT, 1, false);
        add("placeholder dates", TimeClasses.PLACEHOLDER, 1, true);
        add("before the row's day", TimeClasses.EARLIEST, TimeClasses.DISTANCES, false);
        add("on the row's day", TimeClasses.SAME_DAY, 1, false);
        add("after the row's day", TimeClasses.SAME_DAY + 1, TimeClasses.DISTANCES, false);
    }

    private void add(String label, int from, int classes, boolean shape) {
        add(label, day -> day.share(from, from + classes), shape);
    }

    private void add(String label, ToDoubleFunction<Summary> share, boolean shape) {
        Bar bar = new Bar(label, usually(share), share.applyAsDouble(today));
        if (Math.max(bar.usual, bar.observed) >= VISIBLE
                && (shape || bar.usual == 0 || Math.abs(bar.observed - bar.usual) >= CHANGED)) {
            bars.add(bar);
        }
    }

    private double usually(ToDoubleFunction<Summary> share) {
        return usual.stream().mapToDouble(share).average().orElse(0);
    }
}
