package io.factwatch.baseline;

import static io.factwatch.baseline.Scenario.AUTO;
import static io.factwatch.baseline.Scenario.counts;
import static io.factwatch.baseline.Scenario.isWeekend;
import static io.factwatch.baseline.Scenario.poisson;
import static io.factwatch.baseline.Scenario.rule;
import static io.factwatch.baseline.Scenario.shop;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A clean table raises at most one false alert a quarter, however many series it has. */
class FalseAlertsTest {
    private static final int COLUMNS = 200;
    private static final int QUARTERS = 4;
    private static final int DAYS = 91 * QUARTERS;
    private static final Rule NULL_SHARE = new Rule(AUTO, Direction.BOTH, 0.02, null, null);
    private final Random random = new Random(11);

    /** Every day is judged, from the table's first, and a day that alerts stays out of later baselines. */
    @ParameterizedTest
    @ValueSource(ints = {40, 500, 12_000, 5_000_000})
    void twoHundredNullSharesAndTheVolume(int rowsADay) {
        double[] rows = IntStream.range(0, DAYS)
                .mapToDouble(day -> rowsOn(day, rowsADay))
                .toArray();
        int alerts = counts(DAYS, day -> rows[day]).failures(rule(AUTO), 0).size();
        for (int column = 0; column < COLUMNS; column++) {
            alerts += nullShares(column, rows)
                    .among(COLUMNS)
                    .alertingFrom(0)
                    .failures(NULL_SHARE, 0)
                    .size();
        }
        assertThat(alerts).isLessThanOrEqualTo(QUARTERS);
    }

    @Test
    void twoHundredSegments() {
        int alerts = 0;
        for (int segment = 0; segment < COLUMNS; segment++) {
            double noise = 0.05 * (1 + segment % 3);
            alerts += counts(60 + DAYS, day -> shop(day, random) * Math.exp(noise * random.nextGaussian()))
                    .among(COLUMNS)
                    .failures(rule(AUTO), 60)
                    .size();
        }
        assertThat(alerts).isLessThanOrEqualTo(QUARTERS);
    }

    private double rowsOn(int day, int rowsADay) {
        double mean = rowsADay * (isWeekend(day) ? 0.5 : 1) * Math.exp(0.05 * random.nextGaussian());
        return mean < 1000 ? poisson(mean, random) : Math.rint(mean);
    }

    /** Never null, seldom null or often null, with odds that wander, creep and vary from day to day. */
    private Scenario nullShares(int column, double[] rows) {
        double usual = switch (column % 5) {
            case 0 -> 0;
            case 1 -> 0.01 * random.nextDouble();
            default -> 0.98 * random.nextDouble();
        };
        double logOdds = Math.log(usual / (1 - usual));
        double creep = 0.001 * random.nextGaussian();
        double jitter = 0.04 * (column % 3);
        Scenario scenario = Scenario.of(MetricKind.SHARE, 0, 0, day -> 0);
        for (int day = 0; day < DAYS; day++) {
            logOdds += creep + 0.005 * random.nextGaussian();
            double share = 1 / (1 + Math.exp(-logOdds - jitter * random.nextGaussian()));
            scenario.put(Scenario.date(day), binomial(rows[day], share) / rows[day], rows[day]);
        }
        return scenario;
    }

    /** Exact, by the gaps between hits, unless hits and misses are both so many that a normal draw is as good. */
    private double binomial(double rows, double share) {
        if (share > 0.5) {
            return rows - binomial(rows, 1 - share);
        }
        if (rows * share > 200) {
            return Math.rint(rows * share + Math.sqrt(rows * share * (1 - share)) * random.nextGaussian());
        }
        int hits = -1;
        for (double row = 0; row <= rows; row += Math.ceil(random.nextExponential() / -Math.log1p(-share))) {
            hits++;
        }
        return hits;
    }
}
