package io.factwatch.store;

import static java.util.stream.Collectors.toMap;

import io.factwatch.check.Part;
import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failure or an error, as far as it tells whether it shares its fault with another. It only orders what is shown.
 *
 * @param symptom null for an error, and for a row that was stored without one
 * @param error the cause of an error; null for a failure
 */
public record Clue(
        String table,
        String check,
        @Nullable String column,
        @Nullable LocalDate day,
        @Nullable Symptom symptom,
        @Nullable String error,
        Map<String, String> details) {
    private static final String SYMPTOM = "symptom";
    private static final String LAYER = "first_failing_layer";
    private static final String LAYER_CHECK = "first_failing_check";
    private static final String DAYS = "days_affected";
    private static final String SPLIT = "split_by";

    /** Causes come before what they bring about. */
    private static final List<Symptom> CAUSES_FIRST = List.of(
            Symptom.CHANGED_SCHEMA,
            Symptom.DUPLICATES,
            Symptom.STALE,
            Symptom.FEWER_ROWS,
            Symptom.MORE_ROWS,
            Symptom.WRONG_VALUES);

    private static final Set<Symptom> OF_ROWS = Set.of(Symptom.DUPLICATES, Symptom.MORE_ROWS, Symptom.FEWER_ROWS);

    public static Clue of(Result result) {
        return of(
                result.tableName(),
                result.checkName(),
                result.columnName(),
                result.day(),
                result.status() == Status.ERROR ? Explanation.of(result) : null,
                result.details());
    }

    /** {@code error} is the message of an error, and null for a failure. */
    public static Clue of(
            String table,
            String check,
            @Nullable String column,
            @Nullable LocalDate day,
            @Nullable Explanation error,
            Map<String, String> details) {
        Symptom symptom = Stream.of(Symptom.values())
                .filter(each -> each.name().equalsIgnoreCase(details.get(SYMPTOM)))
                .findFirst()
                .orElse(null);
        String cause = error == null ? null : Objects.requireNonNullElse(error.cause(), error.headline());
        return new Clue(table, check, column, day, symptom, cause, details);
    }

    /** The details that a clue and an {@link Explanation} are made from. */
    public static Map<String, String> essentials(Map<String, String> details) {
        return Stream.concat(
                        Stream.of(Part.values()).map(Part::key), Stream.of(SYMPTOM, LAYER, LAYER_CHECK, DAYS, SPLIT))
                .filter(details::containsKey)
                .collect(toMap(
                        key -> key, key -> details.getOrDefault(key, ""), (first, second) -> first, TreeMap::new));
    }

    /** The table and check upstream that it was blamed on. */
    Optional<List<String>> upstream() {
        String layer = details.get(LAYER);
        String blamed = details.get(LAYER_CHECK);
        return layer == null || blamed == null ? Optional.empty() : Optional.of(List.of(layer, blamed));
    }

    /** The lower, the nearer to the root of a fault. */
    int distance() {
        int place = symptom == null ? -1 : CAUSES_FIRST.indexOf(symptom);
        return (upstream().isPresent() ? CAUSES_FIRST.size() + 1 : 0) + (place < 0 ? CAUSES_FIRST.size() : place);
    }

    /** Whether the fault behind this failure can also be behind another of the same table. */
    boolean explains(Clue other) {
        if (symptom == null || other.symptom == null || !(liesOn(other.day) && other.liesOn(day))) {
            return false;
        }
        if (symptom == Symptom.WRONG_VALUES) {
            return column != null && column.equalsIgnoreCase(other.column) && symptom.canCause(other.symptom);
        }
        if (other.symptom == Symptom.WRONG_VALUES && OF_ROWS.contains(symptom)) {
            // A segment that gains or loses rows changes the distribution of the column that it is a value of.
            return other.column != null && other.column.equalsIgnoreCase(details.get(SPLIT));
        }
        return symptom.canCause(other.symptom)
                || (OF_ROWS.contains(symptom)
                        && (other.symptom == Symptom.UNLIKE_SOURCE || other.symptom == Symptom.RESTATED));
    }

    /** A failure of the whole table lies on any day, unless its diagnosis lists all its days. */
    private boolean liesOn(@Nullable LocalDate other) {
        if (other == null || day != null) {
            return other == null || other.equals(day);
        }
        String days = details.get(DAYS);
        return days == null || days.endsWith(" more") || days.contains(other.toString());
    }
}
