package io.factwatch.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StatisticsTest {
    @Property(seed = "9", tries = 50)
    void summariesAreThoseOfCommonsMath(@ForAll long seed) {
        Random random = new Random(seed);
        double[] sorted =
                random.doubles(2 + random.nextInt(30), -50, 100).sorted().toArray();
        double share = random.nextDouble(0.01, 1);

        assertThat(new double[] {
                    Statistics.median(sorted),
                    Statistics.mean(sorted),
                    Statistics.standardDeviation(sorted),
                    Statistics.quantileOfSorted(sorted, sorted.length, share)
                })
                .containsExactly(
                        new double[] {
                            StatUtils.percentile(sorted, 50),
                            StatUtils.mean(sorted),
                            Math.sqrt(StatUtils.variance(sorted)),
                            new Percentile()
                                    .withEstimationType(Percentile.EstimationType.R_7)
                                    .evaluate(sorted, 100 * share)
                        },
                        within(1e-9));
    }

    @ParameterizedTest
    @EnumSource(Scale.class)
    void aScaleLeadsBackAndItsStepIsAFractionOfTheFigure(Scale scale) {
        double figure = scale == Scale.NEGATIVE ? -50_000 : 50_000;
        double scaled = scale.of(figure);

        assertThat(scale.back(scaled)).isCloseTo(figure, within(1e-6));
        assertThat(scale.back(scaled + scale.step(scaled, 0.01)) / figure).isCloseTo(1.01, within(1e-4));
    }
}
