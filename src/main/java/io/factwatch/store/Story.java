package io.factwatch.store;

import io.factwatch.common.Prose;
import io.factwatch.common.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The failures that one fault is likely to be behind, or the errors that have one cause.
 *
 * @param members the worst first and, among equals, the nearest to the root of the fault
 */
public record Story<T>(List<T> members) {
    private static final int MOST_NAMED = 10;

    public T lead() {
        return members.get(0);
    }

    public List<T> others() {
        return members.subList(1, members.size());
    }

    /** A sentence on the errors that follow the first and have its cause, if there are any. */
    public static Optional<String> likewise(List<Clue> errors) {
        List<String> tables = errors.stream().map(Clue::table).distinct().toList();
        if (tables.size() > 1) {
            return Optional.of(Prose.sentences("The same error stops " + Words.count(errors.size() - 1L, "more check")
                    + ", in " + Words.list(tables, MOST_NAMED)));
        }
        List<String> checks = errors.stream().skip(1).map(Clue::check).toList();
        return checks.isEmpty()
                ? Optional.empty()
                : Optional.of(Prose.sentences("The same error stops " + Words.list(checks, MOST_NAMED)));
    }

    /** Each item in exactly one story, the worst story first. Equals keep their order. */
    public static <T> List<Story<T>> of(List<T> items, Function<T, Clue> clue, Comparator<T> worstFirst) {
        List<Clue> clues = items.stream().map(clue).toList();
        Map<Object, List<Integer>> byKey = new HashMap<>();
        Map<String, Map<Clue, List<Integer>>> byTable = new HashMap<>();
        List<List<Integer>> groups = new ArrayList<>();
        List<Integer> rootsFirst = IntStream.range(0, items.size())
                .boxed()
                .sorted(Comparator.comparingInt(index -> clues.get(index).distance()))
                .toList();
        for (int index : rootsFirst) {
            Clue own = clues.get(index);
            Object key = own.error() != null ? own.error() : List.of(own.table(), own.check());
            Map<Clue, List<Integer>> neighbours = byTable.computeIfAbsent(own.table(), unused -> new LinkedHashMap<>());
            List<Integer> group = own.upstream()
                    .map(byKey::get)
                    .or(() -> Optional.ofNullable(byKey.get(key)))
                    .or(() -> neighbours.entrySet().stream()
                            .filter(earlier -> earlier.getKey().explains(own))
                            .map(Map.Entry::getValue)
                            .findFirst())
                    .orElseGet(ArrayList::new);
            if (group.isEmpty()) {
                groups.add(group);
            }
            group.add(index);
            byKey.putIfAbsent(key, group);
            if (own.symptom() != null) {
                neighbours.put(own, group);
            }
        }
        Comparator<Integer> worst = Comparator.comparing(items::get, worstFirst);
        groups.forEach(group -> group.sort(worst));
        groups.sort(Comparator.comparing(group -> group.get(0), worst.thenComparing(Comparator.naturalOrder())));
        return groups.stream()
                .map(group -> new Story<>(group.stream().map(items::get).toList()))
                .toList();
    }
}
