package io.factwatch.benchmark.detection;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;

/** How one detector did on every trial of every series. */
record Score(Detector detector, Map<String, List<Attempt>> bySeries) {

    /** One detector on one trial. */
    record Attempt(Trial trial, BitSet alerts) {
        long hits() {
            return trial.incidents().keySet().stream().filter(alerts::get).count();
        }

        double f1() {
            return 2.0 * hits() / (alerts.cardinality() + trial.incidents().size());
        }

        double otherAlertsAYear() {
            return (alerts.cardinality() - hits()) / trial.counts().judgedYears();
        }
    }

    static Score of(Detector detector, List<DailyCounts> series, long firstSeed, int seeds) {
        Map<String, List<Attempt>> bySeries = new LinkedHashMap<>();
        for (DailyCounts clean : series) {
            List<Attempt> attempts = new ArrayList<>();
            BitSet unaltered = null;
            for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
                Trial trial = Trial.plant(clean, seed);
                // A series too small to alter is the same under every seed.
                BitSet alerts =
                        trial.incidents().isEmpty() && unaltered != null ? unaltered : detector.alerts(trial.counts());
                unaltered = trial.incidents().isEmpty() ? alerts : unaltered;
                attempts.add(new Attempt(trial, alerts));
            }
            bySeries.put(clean.name(), attempts);
        }
        return new Score(detector, bySeries);
    }

    List<Attempt> attemptsOn(String series) {
        return Objects.requireNonNull(bySeries.get(series));
    }

    String setting() {
        boolean oneSeed = bySeries.values().stream().allMatch(attempts -> attempts.size() == 1);
        return detector.setting() + (oneSeed ? " (first seed only)" : "");
    }

    double f1() {
        return overSeries(Score::f1Of);
    }

    double recall() {
        return overSeries(attempts -> recallOf(attempts, Trial.FACTORS));
    }

    double recall(double factor) {
        return overSeries(attempts -> recallOf(attempts, List.of(factor)));
    }

    double otherAlertsAYear() {
        return overSeries(Score::otherAlertsOf);
    }

    /** Not a number for a series without incidents. */
    static double f1Of(List<Attempt> attempts) {
        return attempts.stream()
                .filter(attempt -> !attempt.trial().incidents().isEmpty())
                .mapToDouble(Attempt::f1)
                .average()
                .orElse(Double.NaN);
    }

    static double otherAlertsOf(List<Attempt> attempts) {
        return attempts.stream()
                .mapToDouble(Attempt::otherAlertsAYear)
                .average()
                .orElseThrow();
    }

    static double recallOf(List<Attempt> attempts, List<Double> factors) {
        return attempts.stream()
                .flatMapToInt(attempt -> attempt.trial().incidents().entrySet().stream()
                        .filter(incident -> factors.contains(incident.getValue()))
                        .mapToInt(incident -> attempt.alerts().get(incident.getKey()) ? 1 : 0))
                .average()
                .orElse(Double.NaN);
    }

    private double overSeries(ToDoubleFunction<List<Attempt>> figure) {
        return bySeries.values().stream()
                .mapToDouble(figure)
                .filter(value -> !Double.isNaN(value))
                .average()
                .orElse(Double.NaN);
    }
}
