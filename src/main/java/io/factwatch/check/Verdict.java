package io.factwatch.check;

import java.time.LocalDate;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a check says about one column, segment and day. A verdict without a day is about the table as a whole.
 *
 * @param informational whether a failure is only recorded, whatever the check's severity
 */
public record Verdict(
        @Nullable String column,
        @Nullable String segment,
        @Nullable LocalDate day,
        Status status,
        @Nullable Double observed,
        @Nullable Double expected,
        @Nullable Double lowerBound,
        @Nullable Double upperBound,
        @Nullable Long rowsChecked,
        String message,
        Map<String, String> details,
        boolean informational) {

    /** The detail that marks a verdict as covering only the slice that a user named. */
    public static final String SLICE = "slice";
    /** The detail that says which state of affairs failed. Accepting the failure accepts only that state. */
    public static final String STATE = "state";

    /** The detail that marks a failure whose acceptance the check applies itself, and says what that would cover. */
    public static final String OFFERED = "waivable";

    /** The detail that names the columns of a key. */
    public static final String KEY = "key";

    /** What a verdict is about. A later verdict on the same subject replaces it. */
    public record Subject(
            @Nullable String column,
            @Nullable String segment,
            @Nullable LocalDate day) {}

    public static Builder of(Status status, String message) {
        return new Builder(status, message);
    }

    public Subject subject() {
        return new Subject(column, segment, day);
    }

    public Builder toBuilder() {
        Builder builder = of(status, message)
                .about(column, segment, day)
                .observed(observed)
                .band(expected, lowerBound, upperBound);
        builder.rowsChecked = rowsChecked;
        builder.details.putAll(details);
        builder.informational = informational;
        return builder;
    }

    /** Collects the optional parts of a verdict. */
    public static final class Builder {
        private final Map<String, String> details = new TreeMap<>();
        private Status status;
        private String message;
        private @Nullable String column;
        private @Nullable String segment;
        private @Nullable LocalDate day;
        private @Nullable Double observed;
        private @Nullable Double expected;
        private @Nullable Double lower;
        private @Nullable Double upper;
        private @Nullable Long rowsChecked;
        private boolean informational;

        private Builder(Status status, String message) {
            this.status = status;
            this.message = message;
        }

        public Builder about(@Nullable String column, @Nullable String segment, @Nullable LocalDate day) {
            this.column = column;
            this.segment = segment;
            this.day = day;
            return this;
        }

        public Builder status(Status status) {
            this.status = status;
            return this;
        }

        /** Adds a clause to the sentence. */
        public Builder adding(@Nullable String clause) {
            message = clause == null ? message : message.replaceFirst("\\.$", "") + "; " + clause;
            return this;
        }

        public Builder observed(@Nullable Double observed) {
            this.observed = observed;
            return this;
        }

        public Builder band(@Nullable Double expected, @Nullable Double lower, @Nullable Double upper) {
            this.expected = expected;
            this.lower = lower;
            this.upper = upper;
            return this;
        }

        /** For a count of things that should not exist. */
        public Builder offenders(long count) {
            return observed((double) count).band(0.0, null, 0.0);
        }

        public Builder rows(long rowsChecked) {
            this.rowsChecked = rowsChecked;
            return this;
        }

        public Builder detail(String key, @Nullable Object value) {
            if (value != null) {
                details.put(key, value.toString());
            }
            return this;
        }

        public Builder informational(boolean informational) {
            this.informational = informational;
            return this;
        }

        public Verdict build() {
            String sentence = message.endsWith(".") || message.endsWith("?") ? message : message + ".";
            return new Verdict(
                    column,
                    segment,
                    day,
                    status,
                    observed,
                    expected,
                    lower,
                    upper,
                    rowsChecked,
                    sentence,
                    Collections.unmodifiableMap(new TreeMap<>(details)),
                    informational);
        }
    }
}
