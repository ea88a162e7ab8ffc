package io.factwatch.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentErrorsTest {
    private final Random random = new Random(5);

    private RecentErrors with(RecentErrors errors, int days, double dips) {
        IntStream.range(0, days)
                .forEach(day -> errors.add(day % 7, random.nextGaussian() - (random.nextDouble() < dips ? 6 : 0)));
        return errors;
    }

    private double spreadAfterAnOutlierEvery(int days) {
        RecentErrors errors = with(new RecentErrors(0.8), 200, 0);
        for (int outlier = 0; outlier < 10; outlier++) {
            with(errors, days - 1, 0).addOutlier(outlier % 7, -30);
        }
        return errors.above(0);
    }

    @Test
    void dipsAreForgottenAfterAYear() {
        RecentErrors errors = with(new RecentErrors(0.8), 364, 0.2);
        assertThat(errors.below(0) / errors.above(0)).isGreaterThan(2);

        with(errors, 1_000, 0);

        assertThat(List.of(errors.below(0), errors.above(0)))
                .allSatisfy(spread -> assertThat(spread).isBetween(0.7, 1.4));
    }

    @Test
    void outliersWidenTheSpreadOnlyWhenTheyKeepComing() {
        assertThat(spreadAfterAnOutlierEvery(14)).isLessThan(1.3);
        assertThat(spreadAfterAnOutlierEvery(3)).isGreaterThan(2);
    }
}
