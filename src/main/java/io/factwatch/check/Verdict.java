package io.factwatch.check;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.factwatch.config.Severity;
import io.factwatch.measure.Offenders;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check says about one column, segment and day. A verdict without a day is about the table as a whole.
 *
 * @param details for readers; no logic depends on them
 * @param severity in place of the check's own, or null
 * @param seen what exactly failed; null if its figure says it all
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
        @Nullable Severity severity,
        Coverage coverage,
        @Nullable Seen seen) {

    /** What a verdict is about. A later verdict on the same subject replaces it. */
    public record Subject(
            @Nullable String column,
            @Nullable String segment,
            @Nullable LocalDate day) {
        /** The same column and segment, on no day. */
        public Subject series() {
            return new Subject(column, segment, null);
        }
    }

    public static Builder of(Status status, String message) {
        return new Builder(status, Message.of(message));
    }

    /** The verdict of a check that could not be evaluated. */
    public static Verdict error(String table, String check, String cause) {
        return of(Status.ERROR, "The check " + check + " on " + table + " could not be evaluated")
                .cause(cause)
                .effect("A fault that this check would catch can go unnoticed")
                .build();
    }

    public Subject subject() {
        return new Subject(column, segment, day);
    }

    @JsonIgnore
    public boolean isLow() {
        return observed != null && (lowerBound != null ? observed < lowerBound : observed == 0);
    }

    public Severity severityOr(Severity own) {
        return Objects.requireNonNullElse(severity, own);
    }

    public Builder toBuilder() {
        Builder builder = new Builder(status, status.isTrouble() ? Message.read(message, details) : Message.of(message))
                .about(column, segment, day)
                .observed(observed)
                .band(expected, lowerBound, upperBound);
        builder.rowsChecked = rowsChecked;
        builder.details.putAll(details);
        Stream.of(Part.values()).map(Part::key).forEach(builder.details::remove);
        builder.severity = severity;
        builder.coverage = coverage;
        builder.seen = seen;
        return builder;
    }

    /** Collects the optional parts of a verdict. */
    public static final class Builder {
        private final Map<String, String> details = new TreeMap<>();
        private Status status;
        private Message message;
        private @Nullable String column;
        private @Nullable String segment;
        private @Nullable LocalDate day;
        private @Nullable Double observed;
        private @Nullable Double expected;
        private @Nullable Double lower;
        private @Nullable Double upper;
        private @Nullable Long rowsChecked;
        private @Nullable Severity severity;
        private Coverage coverage = Coverage.FULL;
        private @Nullable Seen seen;

        private Builder(Status status, Message message) {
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

        /** Adds a sentence to the facts. */
        public Builder adding(@Nullable String clause) {
            return reworded(said -> said.adding(Part.FACTS, clause));
        }

        public Builder cause(@Nullable String clause) {
            return reworded(said -> said.adding(Part.CAUSE, clause));
        }

        public Builder effect(@Nullable String clause) {
            return reworded(said -> said.adding(Part.EFFECT, clause));
        }

        public Builder reworded(UnaryOperator<Message> change) {
            message = change.apply(message);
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

        /** For rows that should not exist. */
        public Builder offenders(Offenders rows) {
            return offenders(rows.count()).seen(rows.count() == 0 ? null : new Seen.Rows(rows));
        }

        /** For a count of things that should not exist. */
        public Builder offenders(long count) {
            return observed((double) count).band(0.0, null, 0.0);
        }

        public Builder rows(long rowsChecked) {
            return rows((Long) rowsChecked);
        }

        public Builder rows(@Nullable Long rowsChecked) {
            this.rowsChecked = rowsChecked;
            return this;
        }

        public Builder detail(String key, @Nullable Object value) {
            if (value != null) {
                details.put(key, value.toString());
            }
            return this;
        }

        public Builder detailUnlessSet(String key, @Nullable Object value) {
            return details.containsKey(key) ? this : detail(key, value);
        }

        public Builder severity(@Nullable Severity severity) {
            this.severity = severity;
            return this;
        }

        public Builder depth(Coverage.Depth depth) {
            coverage = new Coverage(depth, coverage.slice());
            return this;
        }

        public Builder slice(@Nullable String condition) {
            coverage = new Coverage(coverage.depth(), condition);
            return detail("slice", condition);
        }

        public Builder seen(@Nullable Seen seen) {
            this.seen = seen;
            return this;
        }

        public Verdict build() {
            Map<String, String> all = new TreeMap<>(details);
            if (status.isTrouble()) {
                all.putAll(message.details());
            }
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
                    message.text(),
                    Collections.unmodifiableMap(all),
                    severity,
                    coverage,
                    seen);
        }
    }
}
