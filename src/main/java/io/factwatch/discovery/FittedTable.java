package io.factwatch.discovery;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Attempt;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.config.SchemaConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.measure.DayColumn;
import io.factwatch.profile.QuickProfile;
import io.factwatch.store.Result;
import io.factwatch.store.StateUpdate;
import io.factwatch.store.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A found table with its checks, and what the store keeps so that its day and key are inferred only once. */
public record FittedTable(WatchedTable table, Memory memory) {
    /**
     * The document in the table's state.
     *
     * @param days each day that was ever inferred; the first that the table still has is used, so one that comes back counts again
     * @param keys likewise the guessed keys
     * @param sampled the table's columns when it was last sampled, and also its commit if it had few rows
     */
    public record Memory(SchemaConfig.Columns columns, List<String> days, List<List<String>> keys, String sampled) {}

    /** A table with fewer rows is sampled again when it changes, for as long as it lacks a day or a key. */
    private static final int ENOUGH_ROWS = 1_000;

    /** As its last job left it. */
    public static FittedTable kept(WatchedSchema schema, WatchedTable found, TableState state) {
        Memory memory = recall(state);
        return new FittedTable(schema.fitted(found, memory.columns), memory);
    }

    /** To the table as it stands. Rows are read only if it lacks a day or a key, and could have one now. */
    public static FittedTable to(
            Snapshot table, WatchedSchema schema, WatchedTable found, TableState state, boolean mayScan) {
        SchemaConfig config = schema.config();
        Memory memory = recall(state);
        SchemaConfig.Columns columns = choose(table, config, memory.columns, memory.days, memory.keys);
        boolean lacksKey = columns.grain().isEmpty() && config.guessesKeys();
        String shape = Json.digest(table.schema().catalogString(), config.guessesKeys(), config.stated());
        String commit = shape + Json.digest(table.bookmark());
        if ((columns.day() != null && !lacksKey) || memory.sampled.equals(shape) || memory.sampled.equals(commit)) {
            // Whatever goes missing later is looked for, even if the table has had the same columns before.
            return new FittedTable(
                    schema.fitted(found, columns),
                    new Memory(
                            columns,
                            memory.days,
                            memory.keys,
                            columns.day() != null && !lacksKey ? "" : memory.sampled));
        }
        List<String> days = new ArrayList<>(memory.days);
        List<List<String>> keys = new ArrayList<>(memory.keys);
        boolean settled = table.count() >= ENOUGH_ROWS;
        if (table.count() > 0) {
            QuickProfile profile = new QuickProfile(table);
            if (columns.day() == null) {
                profile.day().ifPresent(days::add);
            }
            if (lacksKey && profile.hasOneDay()) {
                // One day's key may be only a part of the table's, as in a daily snapshot.
                settled = false;
            } else if (lacksKey) {
                profile.key(mayScan && config.policy().firstRunDays() == null).ifPresent(keys::add);
            }
        }
        columns = choose(table, config, memory.columns, days, keys);
        return new FittedTable(
                schema.fitted(found, columns), new Memory(columns, days, keys, settled ? shape : commit));
    }

    private static Memory recall(TableState state) {
        return state.get(TableState.Kind.FIT, "", Memory.class)
                .orElse(new Memory(SchemaConfig.Columns.NONE, List.of(), List.of(), ""));
    }

    /** A stated day or key that the table has had stays, so that losing its column is an error and not a weaker check. */
    private static SchemaConfig.Columns choose(
            Snapshot table,
            SchemaConfig config,
            SchemaConfig.Columns before,
            List<String> days,
            List<List<String>> keys) {
        SchemaConfig.Columns stated = config.stated();
        Predicate<String> exists = name -> Field.find(table.schema(), name).isPresent();
        Predicate<List<String>> usable = key -> !key.isEmpty() && key.stream().allMatch(exists);
        boolean hadKey =
                !before.guessed() && !before.grain().isEmpty() && before.grain().equals(stated.grain());
        boolean guessed = !hadKey && !usable.test(stated.grain());
        return new SchemaConfig.Columns(
                Stream.concat(Stream.ofNullable(stated.day()), days.stream())
                        .filter(day -> (day.equals(stated.day()) && day.equals(before.day()))
                                || Attempt.of(() -> DayColumn.resolve(
                                                table, day, config.policy().zone()))
                                        .failure()
                                        .isEmpty())
                        .findFirst()
                        .orElse(null),
                guessed
                        ? keys.stream()
                                .filter(key -> config.guessesKeys() && usable.test(key))
                                .findFirst()
                                .orElse(List.of())
                        : stated.grain(),
                guessed,
                Optional.ofNullable(stated.loadedAt()).filter(exists).orElse(null),
                stated.segments().stream().filter(exists).toList());
    }

    public StateUpdate.Document document() {
        return new StateUpdate.Document(TableState.Kind.FIT, "", memory);
    }

    /** What a reader of a result has to know about the guesses behind it. */
    public Result explain(Result result, ConfiguredCheck check) {
        SchemaConfig.Columns columns = memory.columns;
        if (columns.guessed() && check.config().restsOnGrain() && result.alerts()) {
            return result.adding(
                    "the key was guessed, and an entry in `tables` can state the right one",
                    Map.of("guessed_key", "true"));
        }
        boolean moved = !memory.days.isEmpty() && !memory.days.get(0).equals(columns.day());
        return result.checkType().equals("schema") && result.alerts() && moved
                ? result.adding(
                        "its day was " + memory.days.get(0)
                                + (columns.day() == null
                                        ? ", and it has none now"
                                        : ", and is " + columns.day() + " now"),
                        Map.of())
                : result;
    }
}
