package io.factwatch.benchmark.detection;

import io.factwatch.baseline.Auto;
import io.factwatch.baseline.Center;
import io.factwatch.baseline.MetricKind;
import io.factwatch.baseline.SameWeekday;
import io.factwatch.baseline.Sensitivity;
import io.factwatch.baseline.Width;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Prints the detection figures as Markdown tables. A number among the arguments is the first of the 20 seeds, and {@code
 * --full} scores the slowest peer setting on all of them instead of the first, which takes about an hour. {@code
 * --values} scores only the faults in values.
 */
public final class DetectionBenchmark {
    private static final int SEEDS = 20;
    private static final String FACTWATCH = "Factwatch auto";
    private static final FactwatchDetector DEFAULT = new FactwatchDetector("default", new Auto(Sensitivity.MEDIUM));

    private DetectionBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        String datasets = System.getenv("FACTWATCH_DATASETS");
        if (datasets == null || !Files.isDirectory(Path.of(datasets, "daily"))) {
            System.out.println("Skipped: set FACTWATCH_DATASETS to a folder that holds daily/*.csv.");
            return;
        }
        List<String> rest = new ArrayList<>(List.of(arguments));
        boolean full = rest.remove("--full");
        boolean onlyValues = rest.remove("--values");
        if (rest.size() > 1 || !rest.stream().allMatch(argument -> argument.matches("\\d{1,9}"))) {
            System.err.println("Usage: benchmark detection [--full] [--values] [FIRST_SEED]");
            System.exit(2);
        }
        long firstSeed = rest.isEmpty() ? 1 : Long.parseLong(rest.get(0));
        ValueBenchmark.run(Path.of(datasets), firstSeed);
        if (onlyValues) {
            return;
        }
        List<DailyCounts> series = DailyCounts.readAll(Path.of(datasets, "daily"));

        Map<String, Score> scores = new LinkedHashMap<>();
        Peers.byName().forEach((name, settings) -> scores.put(name, best(name, settings, series, firstSeed, full)));
        Map.Entry<String, Score> bestPeer = scores.entrySet().stream()
                .max(Comparator.comparingDouble(entry -> entry.getValue().f1()))
                .orElseThrow();
        factwatch()
                .forEach((name, detector) -> scores.put(name, best(name, List.of(detector), series, firstSeed, full)));

        Score auto = Objects.requireNonNull(scores.get(FACTWATCH));
        printRules(scores);
        printSeries(auto, bestPeer.getValue());
        System.out.printf(
                Locale.ROOT,
                "%nSeeds %d to %d: %s scores %.3f, which is %.2f times the %.3f of the best peer, %s.%n",
                firstSeed,
                firstSeed + SEEDS - 1,
                FACTWATCH,
                auto.f1(),
                auto.f1() / bestPeer.getValue().f1(),
                bestPeer.getValue().f1(),
                bestPeer.getKey());
        Path windows = Path.of(datasets, "nyc_taxi_anomaly_windows.csv");
        for (DailyCounts counts : series) {
            if (counts.name().equals("nyc_taxi") && Files.exists(windows)) {
                printWindows(
                        windows, counts, auto.detector(), bestPeer.getValue().detector());
            }
        }
    }

    private static Map<String, Detector> factwatch() {
        Map<String, Detector> rules = new LinkedHashMap<>();
        rules.put(
                "Factwatch same-weekday",
                new FactwatchDetector(
                        "4 weeks, 25%", new SameWeekday(4, Center.MEDIAN, new Width.Tolerance(0.25, 0.25))));
        rules.put("Factwatch auto, low", new FactwatchDetector("sensitivity low", new Auto(Sensitivity.LOW)));
        rules.put("Factwatch auto, high", new FactwatchDetector("sensitivity high", new Auto(Sensitivity.HIGH)));
        rules.put(FACTWATCH, DEFAULT);
        rules.put(
                "Factwatch auto, summary table",
                new FactwatchDetector("sum of one row a day", new Auto(Sensitivity.MEDIUM), MetricKind.SUM));
        return rules;
    }

    private static Score best(
            String name, List<Detector> settings, List<DailyCounts> series, long firstSeed, boolean full) {
        List<Score> scores = new ArrayList<>();
        for (Detector detector : settings) {
            Score score = Score.of(detector, series, firstSeed, detector.isSlow() && !full ? 1 : SEEDS);
            System.err.printf(Locale.ROOT, "%s, %s: F1 %.3f%n", name, score.setting(), score.f1());
            scores.add(score);
        }
        return scores.stream().max(Comparator.comparingDouble(Score::f1)).orElseThrow();
    }

    private static void printRules(Map<String, Score> scores) {
        List<String> columns = new ArrayList<>(List.of("rule", "setting", "F1", "other alerts a year", "recall"));
        Trial.FACTORS.forEach(factor -> columns.add("x" + factor));
        printHeader(columns);
        scores.forEach((name, score) -> {
            List<Object> cells = new ArrayList<>(
                    List.of(name, score.setting(), score.f1(), score.otherAlertsAYear(), score.recall()));
            Trial.FACTORS.forEach(factor -> cells.add(score.recall(factor)));
            printRow(cells);
        });
    }

    private static void printSeries(Score auto, Score peer) {
        printHeader(List.of(
                "series",
                "F1",
                "recall",
                "other alerts a year",
                "best peer's F1",
                "its other alerts",
                "F1 with hindsight"));
        auto.bySeries()
                .forEach((name, attempts) -> printRow(List.of(
                        name,
                        Score.f1Of(attempts),
                        Score.recallOf(attempts, Trial.FACTORS),
                        Score.otherAlertsOf(attempts),
                        Score.f1Of(peer.attemptsOn(name)),
                        Score.otherAlertsOf(peer.attemptsOn(name)),
                        Ceiling.of(DEFAULT, attempts))));
    }

    /** The unaltered taxi series against the windows that its publishers labelled. */
    private static void printWindows(Path file, DailyCounts taxi, Detector auto, Detector peer) throws IOException {
        BitSet ours = auto.alerts(taxi);
        BitSet theirs = peer.alerts(taxi);
        printHeader(List.of("labelled taxi window", FACTWATCH + " alerts on", "best peer alerts on"));
        List<String> lines = Files.readAllLines(file);
        for (String line : lines.subList(1, lines.size())) {
            String[] fields = line.split(",", -1);
            LocalDate first = LocalDate.parse(fields[0]);
            LocalDate last = LocalDate.parse(fields[1]);
            printRow(List.of(fields[5], take(ours, taxi, first, last), take(theirs, taxi, first, last)));
        }
        printRow(List.of(
                "outside them",
                take(ours, taxi, LocalDate.MIN, LocalDate.MAX),
                take(theirs, taxi, LocalDate.MIN, LocalDate.MAX)));
    }

    /** Removes the alerts from {@code first} to {@code last} and lists their days. */
    private static String take(BitSet alerts, DailyCounts counts, LocalDate first, LocalDate last) {
        List<String> days = new ArrayList<>();
        for (int index : alerts.stream().toArray()) {
            if (!counts.day(index).isBefore(first) && !counts.day(index).isAfter(last)) {
                days.add(counts.day(index).toString());
                alerts.clear(index);
            }
        }
        return days.isEmpty() ? "none" : String.join(", ", days);
    }

    private static void printHeader(List<String> columns) {
        System.out.println();
        printRow(columns);
        System.out.println("|---".repeat(columns.size()) + "|");
    }

    private static void printRow(List<?> cells) {
        System.out.println(cells.stream().map(DetectionBenchmark::text).collect(Collectors.joining(" | ", "| ", " |")));
    }

    private static String text(Object cell) {
        if (cell instanceof Double number) {
            return number.isNaN() ? "-" : String.format(Locale.ROOT, "%.2f", number);
        }
        return cell.toString();
    }
}
