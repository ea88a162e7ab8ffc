package io.factwatch.benchmark.detection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Row counts of consecutive days. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and the peers read plain arrays.
record DailyCounts(String name, String country, LocalDate firstDay, double[] rows) {
    static final int WARM_UP_DAYS = 56;
    private static final int MOST_DAYS = 1100;

    /** Every {@code day,rows} file of a folder, cut to its last 1,100 days. */
    static List<DailyCounts> readAll(Path folder) throws IOException {
        List<DailyCounts> all = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".csv"))
                    .sorted()
                    .toList()) {
                all.add(read(file));
            }
        }
        return all;
    }

    private static DailyCounts read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        List<String[]> days = lines.subList(Math.max(1, lines.size() - MOST_DAYS), lines.size()).stream()
                .map(line -> line.split(",", -1))
                .toList();
        String name = file.getFileName().toString().replace(".csv", "");
        // The files do not name their country. All but the British shop are from the United States.
        return new DailyCounts(
                name,
                name.equals("online_retail") ? "GB" : "US",
                LocalDate.parse(days.get(0)[0]),
                days.stream().mapToDouble(day -> Double.parseDouble(day[1])).toArray());
    }

    LocalDate day(int index) {
        return firstDay.plusDays(index);
    }

    double judgedYears() {
        return (rows.length - WARM_UP_DAYS) / 365.25;
    }
}
