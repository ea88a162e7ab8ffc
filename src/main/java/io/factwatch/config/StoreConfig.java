package io.factwatch.config;

import io.factwatch.common.Location;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where results go.
 *
 * @param samples the table that holds samples of duplicated keys, or null if they are turned off
 * @param trial whether a suffix has set it apart from the config's own store; no webhook hears of its results
 */
public record StoreConfig(
        Location location, @Nullable Location samples, int samplesPerKey, Duration samplesKept, boolean trial) {
    /** The table property that each table of a store has. */
    public static final String FORMAT_PROPERTY = "factwatch.format";

    public static final String METRICS = "metrics";
    public static final String STATE = "state";
    public static final String AUDITS = "audits";
    public static final String SAMPLES = "duplicate_keys";
    public static final String KEY_INDEX = "key_index";

    /** The name of every table that a store may hold. */
    public static final List<String> TABLES = List.of(METRICS, STATE, AUDITS, SAMPLES, KEY_INDEX);

    static StoreConfig read(Settings settings) {
        settings.require("store", "the schema or path that results are written to");
        Location store = settings.location("store").orElse(new Location("unset"));
        boolean detailed = settings.isBlock("samples");
        boolean enabled = detailed || settings.parsed("samples", Values::flag).orElse(true);
        Settings samples = detailed ? settings.block("samples") : settings.empty("samples");
        StoreConfig config = new StoreConfig(
                store,
                enabled ? samples.location("store").orElse(store).child(SAMPLES) : null,
                samples.parsed("limit", Values.integer(1, 10_000)).orElse(100),
                samples.parsed("keep", Values::duration).orElse(Duration.ofDays(30)),
                false);
        samples.refuseUnknownKeys();
        return config;
    }

    public Location metrics() {
        return location.child(METRICS);
    }

    public Location state() {
        return location.child(STATE);
    }

    public Location audits() {
        return location.child(AUDITS);
    }

    /** It holds hashes of keys, so it goes where the samples of keys go. */
    public Location keyIndex() {
        return samples == null
                ? location.child(KEY_INDEX)
                : new Location(samples.value().replaceFirst(SAMPLES + "$", KEY_INDEX));
    }

    /** Whether writing to the store would touch the given table or its folder. */
    public boolean owns(Location table) {
        return Stream.of(metrics(), state(), audits(), keyIndex(), samples)
                .filter(Objects::nonNull)
                .anyMatch(own -> (own.identity() + "/").startsWith(table.identity() + "/"));
    }
}
