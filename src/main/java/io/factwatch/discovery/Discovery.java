package io.factwatch.discovery;

import static java.util.stream.Collectors.toMap;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedSchema;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Attempt;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Lazy;
import io.factwatch.common.Location;
import io.factwatch.common.Parallel;
import io.factwatch.common.Sql;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.MonitorConfig;
import io.factwatch.config.SchemaConfig;
import io.factwatch.delta.Snapshot;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.profile.Listing;
import io.factwatch.store.Store;
import io.factwatch.store.TableState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Finds the tables of a config's schemas. It writes nothing. */
public final class Discovery {
    private static final int TABLES_AT_ONCE = 8;

    private final SparkSession spark;
    private final ResolvedConfig config;
    private final Store store;
    private final Lazy<Map<String, TableState>> stored;
    private final Lazy<Map<String, String>> entries;
    private final Lazy<String> catalog;
    private final Lazy<String> database;

    public Discovery(SparkSession spark, ResolvedConfig config) {
        this.spark = spark;
        this.config = config;
        store = new Store(spark, config.store());
        stored = new Lazy<>(() -> config.schemas().isEmpty()
                ? Map.of()
                : store.load(config.schemas().stream().map(WatchedSchema::key).toList()));
        entries = new Lazy<>(() -> config.tables().stream()
                .collect(
                        toMap(table -> identity(table.config().table()), WatchedTable::key, (first, second) -> first)));
        catalog = new Lazy<>(() -> spark.catalog().currentCatalog());
        database = new Lazy<>(() -> spark.catalog().currentDatabase());
    }

    /** The config with each schema's template and each table that the store remembers, none of them fitted. Nothing is listed. */
    public ResolvedConfig known() {
        return config.with(config.schemas().stream()
                .flatMap(schema -> Stream.concat(
                        Stream.of(schema.template()),
                        Roster.members(state(schema)).entrySet().stream()
                                .map(member -> schema.unfitted(
                                        member.getKey(), member.getValue().name()))))
                .toList());
    }

    /** Whether a table of {@link #known} is no longer watched. */
    public boolean hasLeft(String key) {
        return config.schemaOf(key)
                .flatMap(schema -> state(schema).get(TableState.Kind.MEMBER, key, Roster.Member.class))
                .map(Roster.Member::leftAt)
                .isPresent();
    }

    /** Lists the schemas with these keys, or all if none is given. */
    public List<Roster> rosters(List<String> keys) {
        config.requirePossible(keys);
        return config.schemas().stream()
                .filter(schema -> keys.isEmpty() || keys.contains(schema.key()))
                .map(this::list)
                .toList();
    }

    /** The found tables that these keys name one by one, as far as no roster has them. A schema is listed only for a new one. */
    public List<Roster> named(List<String> keys) {
        List<Roster> rosters = new ArrayList<>();
        for (WatchedSchema schema : config.schemas()) {
            List<String> own = keys.stream().filter(schema::covers).toList();
            if (!own.isEmpty() && !own.contains(schema.key())) {
                Map<String, String> present = watched(schema);
                present.values().removeIf(name -> !owns(schema, name));
                Roster listed = present.keySet().containsAll(own) ? null : list(schema);
                if (listed != null) {
                    present.putAll(listed.present());
                }
                for (String key : own) {
                    if (!present.containsKey(key)) {
                        throw listed != null && listed.fault() != null
                                ? new FactwatchException(listed.fault() + ".")
                                : new UsageException("The schema " + schema.key() + " watches no table " + key + "."
                                        + Words.suggestion(key, present.keySet()));
                    }
                }
                present.keySet().retainAll(own);
                rosters.add(new Roster(schema, state(schema), present, List.of(), List.of(), List.of(), false, null));
            }
        }
        return rosters;
    }

    /** The keys of the tables that a request stands for. */
    public List<String> keys(List<String> asked, List<Roster> rosters) {
        return Stream.concat(
                        asked.isEmpty()
                                ? config.keys().stream()
                                : asked.stream().filter(key -> !isSchema(key)),
                        rosters.stream().flatMap(roster -> roster.present().keySet().stream()))
                .distinct()
                .toList();
    }

    private boolean isSchema(String key) {
        return config.schemaOf(key).filter(schema -> schema.key().equals(key)).isPresent();
    }

    /** One table with its checks. A found one is fitted as its next run would fit it or, unless {@code opened}, as its last one did. */
    public WatchedTable table(String key, boolean opened) {
        if (isSchema(key)) {
            throw new UsageException(key + " is a schema; name one of its tables, as in " + key + ".NAME.");
        }
        WatchedSchema schema = config.schemaOf(key).orElse(null);
        if (schema == null) {
            return config.table(key);
        }
        WatchedTable found = named(List.of(key)).get(0).tables().get(0);
        TableState state = store.load(key);
        return opened
                ? fit(schema, found, state, true)
                : FittedTable.kept(schema, found, state).table();
    }

    /** The table with this key or, for a schema, those of its tables that the store knows in another place. */
    public List<WatchedTable> toAccept(String key) {
        if (!isSchema(key)) {
            return List.of(table(key, false));
        }
        Roster roster = rosters(List.of(key)).get(0);
        Map<String, TableState> states = store.load(roster.present().keySet());
        List<WatchedTable> moved = roster.tables().stream()
                .filter(table -> !TableIdentity.of(Objects.requireNonNull(states.get(table.key())), table.config())
                        .isFor(table.config()))
                .toList();
        return moved.isEmpty() ? List.of(table(key, false)) : moved;
    }

    /** The tables of these rosters, fitted without a pass over any. */
    public List<WatchedTable> fitted(List<Roster> rosters) {
        return rosters.stream()
                .flatMap(roster -> {
                    Map<String, TableState> states = store.load(roster.present().keySet());
                    return Parallel.map(
                            roster.tables(),
                            TABLES_AT_ONCE,
                            found ->
                                    fit(roster.schema(), found, Objects.requireNonNull(states.get(found.key())), false))
                            .stream();
                })
                .toList();
    }

    /** Whoever opens a table that cannot be read next reports it. */
    private WatchedTable fit(WatchedSchema schema, WatchedTable found, TableState state, boolean mayScan) {
        return Attempt.of(() ->
                        FittedTable.to(Snapshot.open(spark, found.config().table()), schema, found, state, mayScan))
                .value()
                .orElseGet(() -> FittedTable.kept(schema, found, state))
                .table();
    }

    private TableState state(WatchedSchema schema) {
        return Objects.requireNonNull(stored.get().get(schema.key()));
    }

    private Map<String, String> watched(WatchedSchema schema) {
        Map<String, String> names = new TreeMap<>();
        Roster.members(state(schema)).forEach((key, member) -> {
            if (member.leftAt() == null) {
                names.put(key, member.name());
            }
        });
        return names;
    }

    private Roster list(WatchedSchema schema) {
        SchemaConfig own = schema.config();
        Map<String, String> before = watched(schema);
        if (state(schema).names(TableState.Kind.MEMBER).isEmpty()) {
            // The state may be lost, while results still show open failures.
            store.watchedIn(schema.key())
                    .forEach(key -> before.put(
                            key, key.substring(schema.key().length() + 1).replace('.', '/')));
        }
        Map<String, String> expected = new TreeMap<>(before);
        expected.values().removeIf(name -> !owns(schema, name));
        Attempt<List<Listing.Entry>> listing = Attempt.of(() -> requireSound(
                Listing.of(spark, own.place(), own::excepts, name -> before.containsKey(own.keyOf(name))),
                expected.size()));
        Function<Listing.Kind, List<String>> names = kind -> listing.value().orElse(List.of()).stream()
                .filter(entry -> entry.kind() == kind)
                .map(Listing.Entry::name)
                .toList();
        List<String> closed = names.apply(Listing.Kind.UNLISTABLE);
        Map<String, String> present = new TreeMap<>(expected);
        present.values()
                .removeIf(name -> listing.failure().isEmpty()
                        && closed.stream().noneMatch(folder -> (name + "/").startsWith(folder + "/")));
        names.apply(Listing.Kind.DELTA).stream()
                .filter(name -> owns(schema, name))
                .forEach(name -> present.put(own.keyOf(name), name));
        String cause = listing.failure()
                .orElse(closed.isEmpty() ? null : "it is not possible to look into " + Words.list(closed, 5));
        if (present.size() > MonitorConfig.MOST_TABLES) {
            cause = "it has more than " + Words.count(MonitorConfig.MOST_TABLES, "table")
                    + ", which is the limit; leave some out with `except`";
            present.keySet().retainAll(expected.keySet());
        }
        return new Roster(
                schema,
                state(schema),
                present,
                expected.keySet().stream()
                        .filter(key -> !present.containsKey(key))
                        .toList(),
                before.keySet().stream()
                        .filter(key -> !expected.containsKey(key) && !present.containsKey(key))
                        .toList(),
                names.apply(Listing.Kind.OTHER).stream()
                        .filter(name -> !name.isEmpty() && owns(schema, name))
                        .toList(),
                names.apply(Listing.Kind.DELTA).stream().noneMatch(own::takes),
                cause == null
                        ? null
                        : "The tables of " + schema.key() + " in " + own.place() + " could not be listed: "
                                + cause.replaceFirst("\\.$", ""));
    }

    private static List<Listing.Entry> requireSound(List<Listing.Entry> entries, int expected) {
        if (entries.contains(new Listing.Entry("", Listing.Kind.DELTA))) {
            throw new FactwatchException("it is a table itself, which belongs under `tables`");
        }
        // A lost grant or a volume that is not mounted shows as an empty place.
        if (expected > 0 && entries.stream().allMatch(entry -> entry.kind() == Listing.Kind.STORE)) {
            throw new FactwatchException("it shows none of the " + Words.count(expected, "table")
                    + " that it had; if all were dropped, remove the schema from the config");
        }
        return entries;
    }

    /** An entry in {@code tables} comes first, then the innermost folder, then the first schema in the file. */
    private boolean owns(WatchedSchema schema, String name) {
        Location table = schema.config().locationOf(name);
        String identity = identity(table);
        return schema.config().takes(name)
                && !entries.get().containsKey(identity)
                && !isOfStore(table, identity)
                && config.schemas().stream()
                        .map(WatchedSchema::config)
                        .filter(other -> identity.startsWith(prefix(other))
                                && other.takes(identity.substring(prefix(other).length())))
                        .max(Comparator.comparingInt(other -> prefix(other).length()))
                        .map(SchemaConfig::key)
                        .orElse(schema.key())
                        .equals(schema.key());
    }

    private boolean isOfStore(Location table, String identity) {
        return config.store().owns(table)
                || Stream.of("metrics_latest", "open_failures")
                        .anyMatch(view ->
                                identity(config.store().location().child(view)).equals(identity));
    }

    private String prefix(SchemaConfig schema) {
        return identity(schema.place().child("x")).replaceFirst("x$", "");
    }

    /** The same for a table's name with and without its catalog. */
    private String identity(Location table) {
        int parts = table.isPath() ? 3 : Sql.nameParts(table.value()).size();
        return (parts < 3
                        ? (catalog.get() + "." + (parts < 2 ? database.get() + "." : "")).toLowerCase(Locale.ROOT)
                        : "")
                + table.identity();
    }
}
