package io.factwatch.job;

import static java.util.stream.Collectors.groupingBy;

import io.factwatch.common.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How well monitoring is doing, by the incidents that somebody has marked.
 *
 * @param real the real incidents, whoever found them
 * @param foundFirst those of them that monitoring found first
 */
public record IncidentScore(long real, long foundFirst, long unmarked, List<FalseAlarms> checks) {
    /** The marked incidents that one check raised, and how many of them were false alarms. */
    public record FalseAlarms(String table, String check, long marked, long falseAlarms) {
        public String sentence() {
            return table + " " + check + ": " + Words.count(falseAlarms, "false alarm") + " in "
                    + Words.count(marked, "marked incident") + " (" + Words.percent((double) falseAlarms / marked)
                    + ")";
        }
    }

    public static IncidentScore of(List<Incident> incidents) {
        Function<Incident.@Nullable Mark, Long> count = mark ->
                incidents.stream().filter(incident -> incident.mark() == mark).count();
        Map<List<String>, List<Incident>> byCheck = incidents.stream()
                .filter(incident -> incident.check() != null && incident.mark() != null && !incident.wasReported())
                .collect(groupingBy(incident -> List.of(incident.table(), Objects.requireNonNull(incident.check()))));
        List<FalseAlarms> checks = byCheck.entrySet().stream()
                .map(entry -> new FalseAlarms(
                        entry.getKey().get(0),
                        entry.getKey().get(1),
                        entry.getValue().size(),
                        entry.getValue().stream()
                                .filter(incident -> incident.mark() == Incident.Mark.FALSE_ALARM)
                                .count()))
                .sorted(Comparator.comparing(FalseAlarms::table).thenComparing(FalseAlarms::check))
                .toList();
        long foundFirst = count.apply(Incident.Mark.REAL);
        return new IncidentScore(
                foundFirst + count.apply(Incident.Mark.BUSINESS_FIRST), foundFirst, count.apply(null), checks);
    }

    public String sentence() {
        String rest = unmarked == 0 ? "" : " Not marked yet: " + Words.number((double) unmarked) + ".";
        return real == 0
                ? "No incident is marked as real." + rest
                : "Monitoring found " + foundFirst + " of " + Words.count(real, "real incident") + " first ("
                        + Words.percent((double) foundFirst / real) + ")." + rest;
    }
}
