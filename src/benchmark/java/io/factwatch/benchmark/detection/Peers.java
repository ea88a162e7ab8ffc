package io.factwatch.benchmark.detection;

import com.amazon.deequ.anomalydetection.AnomalyDetectionStrategy;
import com.amazon.deequ.anomalydetection.BatchNormalStrategy;
import com.amazon.deequ.anomalydetection.OnlineNormalStrategy;
import com.amazon.deequ.anomalydetection.RelativeRateOfChangeStrategy;
import com.amazon.deequ.anomalydetection.seasonal.HoltWinters;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import scala.Console;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.VectorBuilder;

/** Deequ's own strategy classes, and Elementary's two rules, each with the settings that are tried for it. */
final class Peers {
    private static final int DAILY = 1;
    private static final int WEEKLY = 7;
    private static final int ALL = 1100;
    private static final double[] SIGMAS = {2, 2.5, 3, 4};

    private Peers() {}

    /** Shows a test the judged day, last, after up to {@code earlier} days that lie {@code step} days apart. */
    private record Windowed(String setting, int step, int earlier, Predicate<double[]> test) implements Detector {
        @Override
        public BitSet alerts(DailyCounts counts) {
            BitSet alerts = new BitSet();
            for (int day = DailyCounts.WARM_UP_DAYS; day < counts.rows().length; day++) {
                double[] window = new double[Math.min(earlier, day / step) + 1];
                for (int back = 0; back < window.length; back++) {
                    window[window.length - 1 - back] = counts.rows()[day - back * step];
                }
                alerts.set(day, test.test(window));
            }
            return alerts;
        }
    }

    private record Slow(Detector detector) implements Detector {
        @Override
        public String setting() {
            return detector.setting();
        }

        @Override
        public boolean isSlow() {
            return true;
        }

        @Override
        public BitSet alerts(DailyCounts counts) {
            return detector.alerts(counts);
        }
    }

    static Map<String, List<Detector>> byName() {
        Map<String, List<Detector>> peers = new LinkedHashMap<>();
        peers.put("Elementary", List.of(new Windowed("3 sigma, 14 days", DAILY, 13, Peers::elementary)));
        peers.put("Elementary by weekday", List.of(new Windowed("3 sigma, 14 weeks", WEEKLY, 13, Peers::elementary)));
        peers.put("Deequ BatchNormal", batchNormal());
        peers.put("Deequ OnlineNormal", onlineNormal());
        peers.put("Deequ RelativeRateOfChange", rateOfChange());
        peers.put("Deequ HoltWinters", holtWinters());
        return peers;
    }

    /** Elementary's z-score takes its mean and deviation over a window that includes the judged day. */
    private static boolean elementary(double[] window) {
        DescriptiveStatistics statistics = new DescriptiveStatistics(window);
        return Math.abs(window[window.length - 1] - statistics.getMean()) > 3 * statistics.getStandardDeviation();
    }

    private static List<Detector> batchNormal() {
        List<Detector> settings = new ArrayList<>();
        for (double sigma : SIGMAS) {
            AnomalyDetectionStrategy strategy =
                    new BatchNormalStrategy(Option.apply(sigma), Option.apply(sigma), false);
            settings.add(deequ(sigma + " sigma, 30 days", DAILY, 30, strategy));
            settings.add(deequ(sigma + " sigma, 90 days", DAILY, 90, strategy));
            settings.add(deequ(sigma + " sigma, 14 same weekdays", WEEKLY, 14, strategy));
        }
        return settings;
    }

    private static List<Detector> onlineNormal() {
        List<Detector> settings = new ArrayList<>();
        for (double sigma : SIGMAS) {
            AnomalyDetectionStrategy strategy =
                    new OnlineNormalStrategy(Option.apply(sigma), Option.apply(sigma), 0.1, true);
            settings.add(deequ(sigma + " sigma, 90 days", DAILY, 90, strategy));
            settings.add(deequ(sigma + " sigma, all same weekdays", WEEKLY, ALL, strategy));
        }
        return settings;
    }

    private static List<Detector> rateOfChange() {
        List<Detector> settings = new ArrayList<>();
        for (double ratio : new double[] {1.25, 1.5, 2}) {
            AnomalyDetectionStrategy strategy =
                    new RelativeRateOfChangeStrategy(Option.apply(1 / ratio), Option.apply(ratio), 1);
            settings.add(deequ(ratio + "x the day before", DAILY, 1, strategy));
            settings.add(deequ(ratio + "x the week before", WEEKLY, 1, strategy));
        }
        return settings;
    }

    /** It has no threshold to set, only how much history it is fitted to each day. */
    private static List<Detector> holtWinters() {
        // Every fit prints its parameters, and its optimiser logs each line search that fails.
        Configurator.setLevel("breeze", Level.OFF);
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        HoltWinters strategy = new HoltWinters(WEEKLY);
        Predicate<double[]> test = window -> {
            try {
                return Console.withOut(nowhere, () -> alertsOnNewest(strategy, window));
            } catch (AssertionError fitFailed) {
                // The optimiser gives up on a few windows, and a check that cannot be fitted raises no anomaly.
                return false;
            }
        };
        return List.of(
                new Windowed("weekly season, 28 days", DAILY, 28, test),
                new Slow(new Windowed("weekly season, 91 days", DAILY, 91, test)));
    }

    private static Detector deequ(String setting, int step, int earlier, AnomalyDetectionStrategy strategy) {
        return new Windowed(setting, step, earlier, window -> alertsOnNewest(strategy, window));
    }

    /** Asks about the newest point only, as Deequ's own anomaly check does. */
    private static boolean alertsOnNewest(AnomalyDetectionStrategy strategy, double[] window) {
        VectorBuilder<Object> series = new VectorBuilder<>();
        for (double value : window) {
            series.$plus$eq((Object) value);
        }
        return strategy.detect(series.result(), new Tuple2<>(window.length - 1, window.length))
                .nonEmpty();
    }
}
