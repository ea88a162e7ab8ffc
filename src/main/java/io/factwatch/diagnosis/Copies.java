package io.factwatch.diagnosis;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.Words;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The rows of some duplicated keys, with each value reduced to a number, and what their differences suggest.
 *
 * @param keys for each key its rows, each with one number for each of {@code columns}
 */
record Copies(List<Trait> columns, List<List<long[]>> keys) {
    /** How much of the evidence has to agree. */
    private static final double NEARLY_ALL = 0.9;

    private static final int COLUMNS_NAMED = 4;

    /** What kind of column this is. */
    enum Role {
        /** Says when or how the row was loaded. */
        LOAD,
        TIME,
        AMOUNT,
        /** Holds whole numbers, which are kept as they are. */
        NUMBER,
        OTHER
    }

    /** A column outside the key. */
    record Trait(String name, Role role) {}

    /** The likely cause. */
    Diagnosis cause() {
        List<Integer> differing = indexes()
                .filter(column -> share(key -> distinct(key, column) > 1) > 1 - NEARLY_ALL)
                .boxed()
                .toList();
        List<Integer> content =
                differing.stream().filter(column -> role(column) != Role.LOAD).toList();
        String examined = Words.count(keys.size(), "key") + " examined";
        if (content.isEmpty() || (differing.size() == 1 && role(content.get(0)) == Role.TIME)) {
            String how = differing.isEmpty() ? "are identical" : "differ only in " + names(differing);
            return diagnosis(
                    "replay",
                    "likely a replay of rows that were already loaded: the copies " + how + " (" + examined + ")",
                    differing);
        }
        List<Integer> telling = content.stream()
                .filter(column -> role(column) != Role.AMOUNT && share(key -> distinct(key, column) == key.size()) == 1)
                .sorted(Comparator.comparing((Integer column) -> !countsRows(column))
                        .thenComparingLong(this::distinctOverall))
                .toList();
        List<Integer> amounts = indexes()
                .filter(column -> role(column) == Role.AMOUNT && distinctOverall(column) > 1)
                .boxed()
                .toList();
        long amountsDiffering = amounts.stream().filter(content::contains).count();
        long candidates = indexes().filter(column -> role(column) != Role.LOAD).count();
        // A join repeats a row's own amounts; rows of a finer grain each have their own.
        boolean ownRows =
                amounts.isEmpty() ? 2L * content.size() > candidates + 1 : 2 * amountsDiffering > amounts.size();
        if (!telling.isEmpty() && (ownRows || (countsRows(telling.get(0)) && amountsDiffering > 0))) {
            String column = columns.get(telling.get(0)).name();
            return diagnosis(
                    "finer_grain",
                    "likely the grain is finer than declared: adding " + column + " makes the key unique (" + examined
                            + ")",
                    telling.subList(0, 1));
        }
        if (!ownRows && share(key -> content.stream().anyMatch(column -> distinct(key, column) > 1)) >= NEARLY_ALL) {
            return diagnosis(
                    "join_fan_out",
                    "likely a join fan-out: " + multiplicity() + " that differ only in " + names(content) + " ("
                            + examined + ")",
                    content);
        }
        return diagnosis(
                "unclear",
                "Unclear: the copies differ in " + names(differing) + " with no one pattern (" + examined + ")",
                differing);
    }

    String multiplicity() {
        IntSummaryStatistics sizes = keys.stream().mapToInt(List::size).summaryStatistics();
        return "each key has " + (sizes.getMin() == sizes.getMax() ? "" : sizes.getMin() + " to ") + sizes.getMax()
                + " copies";
    }

    private Diagnosis diagnosis(String cause, String clause, List<Integer> named) {
        return new Diagnosis(
                clause,
                Map.of(
                        "cause",
                        cause,
                        "cause_columns",
                        named.stream().map(column -> columns.get(column).name()).collect(joining(", ")),
                        "most_copies",
                        String.valueOf(keys.stream().mapToInt(List::size).max().orElse(0))));
    }

    /** Whether the column numbers a key's rows, as a line number does. */
    private boolean countsRows(int column) {
        return role(column) == Role.NUMBER
                && share(key -> key.stream().allMatch(row -> row[column] >= 0 && row[column] <= key.size()))
                        >= NEARLY_ALL;
    }

    private IntStream indexes() {
        return IntStream.range(0, columns.size());
    }

    private Role role(int column) {
        return columns.get(column).role();
    }

    private double share(Predicate<List<long[]>> test) {
        return (double) keys.stream().filter(test).count() / keys.size();
    }

    private static long distinct(List<long[]> rows, int column) {
        return rows.stream().mapToLong(row -> row[column]).distinct().count();
    }

    private long distinctOverall(int column) {
        return distinct(keys.stream().flatMap(List::stream).toList(), column);
    }

    private String names(List<Integer> named) {
        return Words.list(
                named.stream().map(column -> columns.get(column).name()).toList(), COLUMNS_NAMED);
    }
}
