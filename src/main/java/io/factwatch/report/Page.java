package io.factwatch.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Mustache;
import io.factwatch.common.Json;
import io.factwatch.common.Templates;
import io.factwatch.common.Words;
import io.factwatch.job.IncidentScore;
import io.factwatch.lifecycle.IncidentHistory;
import java.io.StringReader;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what the page shows and fills its template. */
final class Page {
    private static final String CHART_LIBRARY = "/META-INF/resources/webjars/uplot/1.6.30/";
    private static final int MOST_CARDS = 2_000;

    /** One table. {@code owner} is only searched. */
    record Table(
            String key,
            @Nullable String description,
            @Nullable String owner,
            String caption,
            Figures figures,
            List<String> samples) {}

    private final Map<String, Object> model = new HashMap<>();
    private final List<Card> failures = new ArrayList<>();
    private final List<Card> incidents = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();

    Page(String title, String subtitle, String heading) {
        model.putAll(Map.of("title", title, "subtitle", subtitle, "heading", heading, "log", false));
    }

    void add(Card failure) {
        failures.add(failure);
    }

    void add(Table table) {
        tables.add(table);
    }

    /** Call it after the failures are added. The newest comes first. */
    void setIncidents(List<IncidentHistory> histories, Exhibits exhibits) {
        Set<String> open = failures.stream().map(Card::id).collect(Collectors.toSet());
        histories.forEach(history -> incidents.add(
                Card.of(history, open, incidents.size() < MOST_CARDS ? exhibits : Exhibits.withoutStore())));
        IncidentScore score = IncidentScore.of(
                histories.stream().map(IncidentHistory::incident).toList());
        model.put(
                "log",
                Map.of(
                        "count",
                        Words.number(incidents.size()),
                        "total",
                        Words.count(incidents.size(), "incident") + " in all, "
                                + incidents.stream()
                                        .filter(card -> card.closed() == null)
                                        .count() + " open.",
                        "score",
                        score.sentence(),
                        "rates",
                        score.checks().stream()
                                .map(IncidentScore.FalseAlarms::sentence)
                                .toList(),
                        "incidents",
                        incidents.stream().limit(MOST_CARDS).map(Card::view).toList(),
                        "moreIncidents",
                        Math.max(0, incidents.size() - MOST_CARDS)));
    }

    String render() {
        failures.sort(Comparator.comparing(Card::health)
                .reversed()
                .thenComparing(Card::table)
                .thenComparing(Card::check));
        List<Card> shown = shownFailures();
        Set<String> listed = Stream.concat(shown.stream(), incidents.stream().limit(MOST_CARDS))
                .map(Card::id)
                .collect(Collectors.toSet());
        Map<String, List<Card>> cards =
                Stream.concat(failures.stream(), incidents.stream()).collect(groupingBy(Card::table));
        List<Standing> worstFirst = tables.stream()
                .map(table -> stand(table, cards.getOrDefault(table.key, List.of())))
                .sorted(Comparator.comparing(Standing::health).reversed())
                .toList();
        model.putAll(Map.of(
                "failures",
                shown.stream().map(Card::view).toList(),
                "failureCount",
                Words.number(failures.size()),
                "moreFailures",
                failures.size() - shown.size(),
                "tables",
                worstFirst.stream().map(table -> table.view(listed)).toList(),
                "healthy",
                worstFirst.stream()
                                .filter(table -> table.health == Health.HEALTHY)
                                .count() + " of " + Words.count(tables.size(), "table") + " healthy",
                "lastDay",
                tables.stream()
                        .map(Table::figures)
                        .mapToInt(
                                figures -> figures.first() + figures.calendar().length() - 1)
                        .max()
                        .orElse(0),
                "legend",
                Arrays.stream(Health.values()).map(Health::view).toList()));
        model.putAll(Map.of(
                "libraryStyle",
                resource(CHART_LIBRARY + "dist/uPlot.min.css"),
                "library",
                resource(CHART_LIBRARY + "dist/uPlot.iife.min.js"),
                "style",
                resource("report.css"),
                "script",
                "\"use strict\";\n" + resource("figures.js") + resource("report.js")));
        return Mustache.compiler()
                .emptyStringIsFalse(true)
                .zeroIsFalse(true)
                .withLoader(name -> new StringReader(resource(name + ".html")))
                .compile(resource("report.html"))
                .execute(model);
    }

    /** A table cannot be healthy while its schema is overdue, or before anything was judged. */
    private Standing stand(Table table, List<Card> own) {
        Health health = failures.stream()
                .filter(card -> card.table().equals(table.key)
                        || (card.check().equals("overdue") && table.key.startsWith(card.table() + ".")))
                .map(Card::health)
                .reduce(table.figures.calendar().matches("U*") ? Health.UNKNOWN : Health.HEALTHY, Health::worse);
        return new Standing(table, health, own);
    }

    /** A table with its state now, its open failures and its incidents. */
    private record Standing(Table table, Health health, List<Card> cards) {
        Map<String, Object> view(Set<String> listed) {
            Map<String, Object> days = new HashMap<>(calendar());
            days.put(
                    "cases",
                    cards.stream()
                            .map(card -> card.brief(listed.contains(card.id()) && !repeatsFailures(card)))
                            .toList());
            String description = Objects.requireNonNullElse(table.description, "");
            return Map.of(
                    "key",
                    table.key,
                    "address",
                    inAddress(table.key),
                    "description",
                    description,
                    "caption",
                    table.caption,
                    "health",
                    health.view(),
                    "words",
                    String.join(
                            " ", table.key, health.word(), description, Objects.requireNonNullElse(table.owner, "")),
                    "days",
                    Json.write(days),
                    "json",
                    table.figures.json(),
                    "samples",
                    table.samples,
                    "hasSamples",
                    !table.samples.isEmpty());
        }

        private boolean repeatsFailures(Card card) {
            return card.isIncident()
                    && card.closed() == null
                    && card.aliases().isEmpty()
                    && cards.stream()
                            .anyMatch(other ->
                                    !other.isIncident() && other.check().equals(card.check()));
        }

        /** The days' own results, and over them the failures and incidents that were traced to those days. */
        private Map<String, Object> calendar() {
            Figures figures = table.figures;
            NavigableMap<Long, Health> days = new TreeMap<>();
            for (int index = 0; index < figures.calendar().length(); index++) {
                days.put(
                        (long) figures.first() + index,
                        Health.ofLetter(figures.calendar().charAt(index)));
            }
            if (days.isEmpty()) {
                return Map.of("first", figures.first(), "calendar", "");
            }
            long last = days.lastKey();
            for (Card card : cards) {
                card.days().stream()
                        .map(LocalDate::toEpochDay)
                        .filter(day -> day <= last && day > last - TableCharts.CALENDAR_DAYS)
                        .forEach(day ->
                                days.merge(day, card.isIncident() ? Health.RECOVERED : card.health(), Health::worse));
            }
            return Map.of(
                    "first",
                    days.firstKey(),
                    "calendar",
                    LongStream.rangeClosed(days.firstKey(), last)
                            .mapToObj(day ->
                                    days.getOrDefault(day, Health.UNKNOWN).letter())
                            .collect(joining()));
        }
    }

    /** Where they are too many, each table's worst comes before any table's second. */
    private List<Card> shownFailures() {
        Map<String, Integer> seen = new HashMap<>();
        int[] ranks = failures.stream()
                .mapToInt(card -> seen.merge(card.table(), 1, Integer::sum))
                .toArray();
        return IntStream.range(0, ranks.length)
                .boxed()
                .sorted(Comparator.comparingInt(index -> ranks[index]))
                .limit(MOST_CARDS)
                .sorted()
                .map(failures::get)
                .toList();
    }

    /** A table's key as part of a URL. */
    static String inAddress(String key) {
        return URLEncoder.encode(key, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static String resource(String name) {
        return Templates.read(Page.class, name);
    }
}
