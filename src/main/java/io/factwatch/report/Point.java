package io.factwatch.report;

import static java.util.stream.Collectors.joining;

import io.factwatch.store.Result;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One figure on one day. A figure of the {@code whole} table stands on the last day that was complete when it was taken. */
record Point(
        String check,
        String type,
        @Nullable String column,
        @Nullable String segment,
        int day,
        boolean whole,
        Health health,
        @Nullable Double observed,
        @Nullable Double expected,
        @Nullable Double lower,
        @Nullable Double upper) {
    static Point of(Result result) {
        return new Point(
                result.checkName(),
                result.checkType(),
                result.columnName(),
                result.segment(),
                (int) Objects.requireNonNull(result.day()).toEpochDay(),
                false,
                Health.of(result),
                result.observed(),
                result.expected(),
                result.lowerBound(),
                result.upperBound());
    }

    String series() {
        return Stream.of(check, column, segment == null ? null : "segment " + segment)
                .filter(Objects::nonNull)
                .collect(joining(" · "));
    }
}
