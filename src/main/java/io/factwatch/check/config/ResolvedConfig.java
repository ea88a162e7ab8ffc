package io.factwatch.check.config;

import static java.util.stream.Collectors.joining;

import io.factwatch.check.type.CheckTypes;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.ConfigFile;
import io.factwatch.config.Deployment;
import io.factwatch.config.MonitorConfig;
import io.factwatch.config.Problems;
import io.factwatch.config.StoreConfig;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole config with its checks built. Reading one needs no Spark. */
public record ResolvedConfig(
        StoreConfig store,
        Deployment deployment,
        List<WatchedTable> tables,
        List<WatchedSchema> schemas,
        @Nullable Instant demoClock) {
    /** Throws {@link InvalidConfigException} with every mistake in the file. */
    public static ResolvedConfig read(ConfigFile file) {
        Problems problems = new Problems();
        MonitorConfig config = MonitorConfig.read(file, problems);
        List<WatchedTable> tables = config.tables().stream()
                .map(table -> new WatchedTable(table, CheckTypes.build(table, config.tables())))
                .toList();
        List<WatchedSchema> schemas =
                config.schemas().stream().map(WatchedSchema::of).toList();
        problems.throwIfAny();
        return new ResolvedConfig(config.store(), config.deployment(), tables, schemas, config.demoClock());
    }

    /** The clock that its jobs go by. The demo's stands still on the morning after its last night. */
    public Clock clock(Clock real) {
        return demoClock == null ? real : Clock.fixed(demoClock, ZoneOffset.UTC);
    }

    public ResolvedConfig withStore(StoreConfig other) {
        return new ResolvedConfig(other, deployment, tables, schemas, demoClock);
    }

    /** The same with tables that were found in its schemas. */
    public ResolvedConfig with(List<WatchedTable> found) {
        return new ResolvedConfig(
                store,
                deployment,
                Stream.concat(tables.stream(), found.stream()).toList(),
                schemas,
                demoClock);
    }

    /** Each table, and for each schema its template. */
    public List<WatchedTable> entries() {
        return Stream.concat(tables.stream(), schemas.stream().map(WatchedSchema::template))
                .toList();
    }

    /** The schema that has this key, or whose tables have such keys. */
    public Optional<WatchedSchema> schemaOf(String key) {
        return schemas.stream().filter(schema -> schema.covers(key)).findFirst();
    }

    /** Throws for a key that no listing of a schema could bring. */
    public void requirePossible(Collection<String> keys) {
        keys.stream().filter(key -> schemaOf(key).isEmpty()).forEach(this::table);
    }

    public WatchedTable table(String key) {
        return tables.stream()
                .filter(table -> table.key().equals(key))
                .findFirst()
                .orElseThrow(() -> new UsageException("The config has no table " + key + "."
                        + Words.suggestion(key, keys())
                        + schemas.stream()
                                .limit(1)
                                .filter(schema -> schemaOf(key).isEmpty())
                                .map(schema -> " The tables of a schema have keys such as " + schema.key() + ".NAME.")
                                .collect(joining())));
    }

    public List<String> keys() {
        return tables.stream().map(WatchedTable::key).toList();
    }

    /** The tables with these keys, or all if none is given. Each comes after those that feed it. */
    public List<WatchedTable> select(Collection<String> keys) {
        keys.forEach(this::table);
        return withUpstream(keys.isEmpty() ? keys() : keys).stream()
                .filter(key -> keys.isEmpty() || keys.contains(key))
                .map(this::table)
                .toList();
    }

    /** These keys and all that feed them, sources first. */
    public List<String> withUpstream(Collection<String> keys) {
        List<String> ordered = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        keys.forEach(key -> visit(key, seen, ordered));
        return ordered;
    }

    private void visit(String key, Set<String> seen, List<String> ordered) {
        if (seen.add(key)) {
            table(key).config().upstream().forEach(source -> visit(source, seen, ordered));
            ordered.add(key);
        }
    }
}
