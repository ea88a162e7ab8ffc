package io.factwatch.benchmark.detection;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A series with planted incidents: for each altered day, the factor that altered it. */
record Trial(DailyCounts counts, Map<Integer, Double> incidents) {
    static final List<Double> FACTORS = List.of(0.0, 0.41, 0.7, 0.875, 1.4, 2.0);
    private static final int SHORTEST_GAP = 10;
    private static final int LONGEST_GAP = 40;
    private static final int FEWEST_ROWS = 20;

    static Trial plant(DailyCounts clean, long seed) {
        SplittableRandom random =
                new SplittableRandom(seed * 1_000_003 + clean.name().hashCode());
        double[] rows = clean.rows().clone();
        Map<Integer, Double> incidents = new HashMap<>();
        for (int day = DailyCounts.WARM_UP_DAYS + gap(random); day < rows.length; day += gap(random)) {
            double factor = FACTORS.get(random.nextInt(FACTORS.size()));
            if (rows[day] >= FEWEST_ROWS) {
                rows[day] = Math.rint(rows[day] * factor);
                incidents.put(day, factor);
            }
        }
        return new Trial(new DailyCounts(clean.name(), clean.country(), clean.firstDay(), rows), incidents);
    }

    private static int gap(SplittableRandom random) {
        return random.nextInt(SHORTEST_GAP, LONGEST_GAP + 1);
    }
}
