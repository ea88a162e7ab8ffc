package io.factwatch.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.PoissonDistribution;
import org.apache.commons.math3.distribution.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits against the likelihoods of Commons Math's distributions. */
class SamplingLimitsTest {
    private static final double DEVIATIONS = 3;
    private static final double LEAST_LOG_RATIO = -DEVIATIONS * DEVIATIONS / 2;

    private static Band point(double expected) {
        return new Band(expected, expected, expected, "", null);
    }

    private static double countLogRatio(int count, double mean) {
        return new PoissonDistribution(mean).logProbability(count)
                - (count == 0 ? 0 : new PoissonDistribution(count).logProbability(count));
    }

    private static double shareLogRatio(int hits, int rows, double share) {
        return new BinomialDistribution(rows, share).logProbability(hits)
                - new BinomialDistribution(rows, (double) hits / rows).logProbability(hits);
    }

    /** The band of a day of {@code rows} after one day of {@code seen} rows that had {@code share}. */
    private static Band sampled(Band band, double share, double seen, double rows) {
        IndexedSeries history = Scenario.of(MetricKind.SHARE, 1, seen, day -> share)
                .put(Scenario.date(1), 0, rows)
                .history();
        return SamplingLimits.coverSampling(band, history, new int[] {0}, 1, DEVIATIONS);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.7, 4, 6, 25, 60})
    void aSmallCountsBandHoldsExactlyTheLikelyCounts(double mean) {
        Band band = SamplingLimits.coverCounting(point(mean), MetricKind.COUNT, mean, DEVIATIONS);

        assertThat(IntStream.range(0, 200).filter(band::holds).toArray())
                .isEqualTo(IntStream.range(0, 200)
                        .filter(count -> countLogRatio(count, mean) >= LEAST_LOG_RATIO)
                        .toArray());
    }

    @Test
    void aSumVariesAsItsRowsDoAndTheAllowanceFadesAsTheyGrow() {
        Band rows = SamplingLimits.coverCounting(point(20), MetricKind.COUNT, 20, DEVIATIONS);
        Band refunds = SamplingLimits.coverCounting(point(-100), MetricKind.SUM, 20, DEVIATIONS);

        assertThat(List.of(refunds.lower(), refunds.upper())).containsExactly(-5 * rows.upper(), -5 * rows.lower());
        assertThat(SamplingLimits.coverCounting(point(7), MetricKind.SUM, 0, DEVIATIONS))
                .isEqualTo(point(7));
        assertThat(DoubleStream.of(10, 75, 90).map(SamplingLimits::countingWeight))
                .containsExactly(1.0, 0.5, 0.0);
    }

    @ParameterizedTest
    @CsvSource({"0.01, 300", "0.1, 12", "0.3, 100", "0.5, 400", "0.95, 200"})
    void aSharesBandHoldsExactlyTheLikelyShares(double share, int rows) {
        Band band = sampled(point(share), share, 1e12, rows);

        assertThat(IntStream.rangeClosed(0, rows)
                        .filter(hits -> band.holds((double) hits / rows))
                        .toArray())
                .isEqualTo(IntStream.rangeClosed(0, rows)
                        .filter(hits -> shareLogRatio(hits, rows, share) >= LEAST_LOG_RATIO)
                        .toArray());
    }

    @Test
    void asFewEarlierRowsAsTodaysHalveTheirWorth() {
        assertThat(sampled(point(0.5), 0.5, 400, 400).upper())
                .isCloseTo(sampled(point(0.5), 0.5, 1e12, 200).upper(), within(1e-4));
        assertThat(sampled(point(0.5), 0.5, 400, 0)).isEqualTo(point(0.5));
    }

    @Test
    void theBandFollowsThePooledShareOnlyWhereChanceCouldExplainIt() {
        assertThat(sampled(point(0.3), 0.35, 1e12, 100).upper())
                .isEqualTo(sampled(point(0.35), 0.35, 1e12, 100).upper());
        assertThat(sampled(point(0.3), 0.35, 1e12, 1e6).upper()).isLessThan(0.302);
    }

    @Test
    void manySeriesAndAnEstimatedSpreadNeedMoreDeviations() {
        NormalDistribution normal = new NormalDistribution();
        double alone = normal.cumulativeProbability(-DEVIATIONS);

        assertThat(200 * normal.cumulativeProbability(-SamplingLimits.deviationsAmong(DEVIATIONS, 200)))
                .isBetween(alone / 2, alone);
        assertThat(SamplingLimits.withEstimatedSpread(DEVIATIONS, 20))
                .isCloseTo(-new TDistribution(20).inverseCumulativeProbability(alone), withinPercentage(2));
    }
}
