package io.factwatch.benchmark.detection;

import io.factwatch.baseline.Judgement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The F1 that a baseline would score on one series if each side of its band were stretched by the factor that, in
 * hindsight, suits those very trials best. It shows how much a threshold set for that series could add.
 */
final class Ceiling {
    /** From half as wide to about three times as wide, in steps of 4%. */
    private static final double[] STRETCHES = DoubleStream.iterate(
                    0.5, stretch -> stretch < 3, stretch -> stretch * 1.04)
            .toArray();

    private Ceiling() {}

    /** Not a number for a series without incidents. */
    static double of(FactwatchDetector detector, List<Score.Attempt> attempts) {
        List<double[]> reaches = attempts.stream()
                .map(attempt -> detector.judge(attempt.trial().counts()).values().stream()
                        .mapToDouble(Ceiling::reach)
                        .toArray())
                .toList();
        double best = Score.f1Of(attempts);
        for (double down : STRETCHES) {
            for (double up : STRETCHES) {
                List<Score.Attempt> stretched = new ArrayList<>();
                for (int i = 0; i < attempts.size(); i++) {
                    stretched.add(new Score.Attempt(attempts.get(i).trial(), alerts(reaches.get(i), down, up)));
                }
                best = Math.max(best, Score.f1Of(stretched));
            }
        }
        return best;
    }

    private static BitSet alerts(double[] reaches, double down, double up) {
        BitSet alerts = new BitSet();
        for (int day = 0; day < reaches.length; day++) {
            alerts.set(DailyCounts.WARM_UP_DAYS + day, reaches[day] < -down || reaches[day] > up);
        }
        return alerts;
    }

    /** How far a day lies toward the edge of its band, by ratios: -1 on the lower edge and 1 on the upper. */
    private static double reach(Judgement judgement) {
        Double expected = judgement.expected();
        double observed = judgement.observed();
        if (expected == null || expected == 0 || observed == 0) {
            // Empty days have rules of their own, which no width changes.
            return judgement.failed() ? Double.NEGATIVE_INFINITY : 0;
        }
        Double edge = observed < expected ? judgement.lower() : judgement.upper();
        return edge == null ? 0 : Math.log(observed / expected) / Math.abs(Math.log(edge / expected));
    }
}
