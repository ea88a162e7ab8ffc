package io.factwatch.config;

import java.io.File;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole config: where results go, and the tables to watch. */
public record MonitorConfig(
        StoreConfig store,
        Deployment deployment,
        List<TableConfig> tables,
        List<SchemaConfig> schemas,
        @Nullable Instant demoClock) {
    public static final int MOST_TABLES = 2_000;

    /** The file that the demo leaves in its folder. */
    public static final String DEMO_MARK = ".factwatch-demo";

    /** Reads what every config has. Each check type then reads its own keys from {@link CheckConfig#settings}. */
    public static MonitorConfig read(ConfigFile file, Problems problems) {
        Settings root = file.root(problems);
        root.require("factwatch", "all settings stand inside factwatch { ... }");
        Settings settings = root.block("factwatch");
        root.refuseUnknownKeys();
        if (!root.isBlock("factwatch")) {
            problems.throwIfAny();
        }

        StoreConfig store = StoreConfig.read(settings);
        Settings defaults = settings.block("defaults");
        Policy policy =
                Policy.usual(Webhook.readAll(settings.block("webhooks"))).overriddenBy(defaults);
        defaults.refuseUnknownKeys();

        Settings tableBlocks = settings.block("tables");
        List<String> keys = tableBlocks.keys();
        Settings schemaBlocks = settings.block("schemas");
        if ((keys.isEmpty() && schemaBlocks.keys().isEmpty()) || keys.size() > MOST_TABLES) {
            settings.problem("a config has from 1 to " + MOST_TABLES + " tables under `tables`, not " + keys.size()
                    + (keys.isEmpty() ? ", or else a schema under `schemas`." : "."));
            keys = List.of();
        }
        List<TableConfig> tables = new ArrayList<>();
        for (String key : keys) {
            TableConfig table = TableConfig.read(key, tableBlocks, policy, keys);
            if (store.owns(table.table())) {
                tableBlocks.problem(key, "the store would write into this table; keep the store elsewhere.");
            }
            tables.add(table);
        }
        List<SchemaConfig> schemas = new ArrayList<>();
        for (String key : schemaBlocks.keys()) {
            schemas.add(SchemaConfig.read(key, schemaBlocks, policy, keys));
        }
        Deployment deployment = Deployment.read(settings.block("databricks"), policy.zone());
        Instant demoClock =
                settings.parsed("demo-clock", MonitorConfig::instant).orElse(null);
        if (demoClock != null && !(schemas.isEmpty() && tables.stream().allMatch(table -> isOfDemo(table, file)))) {
            settings.problem(
                    "demo-clock",
                    "a clock that stands still would never find a table stale. Remove this line to watch tables of your own.");
        }
        settings.refuseUnknownKeys();
        return new MonitorConfig(store, deployment, List.copyOf(tables), List.copyOf(schemas), demoClock);
    }

    /** The demo's tables lie beside its config and its mark, which a copy of the config leaves behind. */
    private static boolean isOfDemo(TableConfig table, ConfigFile file) {
        return new File(file.location("./" + DEMO_MARK).value()).exists()
                && Stream.of("raw_orders", "orders", "rates", "stores")
                        .anyMatch(name -> file.location("./" + name).equals(table.table()));
    }

    private static Instant instant(String text) {
        try {
            return Instant.parse(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("expected a time such as 2026-03-10T05:00:00Z.", e);
        }
    }
}
