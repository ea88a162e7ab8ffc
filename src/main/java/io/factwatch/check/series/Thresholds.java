package io.factwatch.check.series;

import io.factwatch.baseline.Direction;
import io.factwatch.baseline.Fixed;
import io.factwatch.baseline.Rule;
import io.factwatch.check.Coverage;
import io.factwatch.check.Verdict;
import io.factwatch.common.Json;
import io.factwatch.config.Severity;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How a metric is judged.
 *
 * @param blockMin a floor, at or under the rule's own, below which a failure blocks whatever the check's severity
 * @param blockMax the same for a ceiling
 */
public record Thresholds(
        Rule rule, @Nullable Double blockMin, @Nullable Double blockMax) {
    public boolean learns() {
        return !(rule.baseline() instanceof Fixed);
    }

    /** Its hard limits, if it has any. */
    public Optional<String> limits() {
        return rule.min() == null && rule.max() == null
                ? Optional.empty()
                : Optional.of(Json.write(Arrays.asList(rule.min(), rule.max(), blockMin, blockMax)));
    }

    /** The hard limits that hold at a depth. What grows as its day fills is not held to a floor above 0 meanwhile. */
    Rule limitsAt(Coverage.Depth depth, MetricSeries series) {
        boolean grows = depth == Coverage.Depth.ROWS && series.grows();
        Double min = rule.min();
        Double max = rule.max();
        return new Rule(
                new Fixed(),
                Direction.BOTH,
                0,
                grows && min != null && min > 0 ? null : min,
                grows && max != null && max < 0 ? null : max);
    }

    boolean breaks(Coverage.Depth depth, MetricSeries series, double value) {
        Rule limits = limitsAt(depth, series);
        return (limits.min() != null && !(value >= limits.min())) || (limits.max() != null && !(value <= limits.max()));
    }

    /** Makes a failure blocking if its figure is beyond a limit that blocks. */
    public Verdict.Builder escalate(Verdict.Builder failure, double value, DoubleFunction<String> format) {
        Double broken = blockMin != null && value < blockMin
                ? blockMin
                : blockMax != null && value > blockMax ? blockMax : null;
        return broken == null
                ? failure
                : failure.severity(Severity.BLOCK)
                        .adding("it blocks because it is " + (value < broken ? "below " : "above ")
                                + format.apply(broken));
    }
}
