package io.factwatch.generate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.check.config.WatchedTable;
import io.factwatch.common.Json;
import io.factwatch.common.Location;
import io.factwatch.common.Sql;
import io.factwatch.common.Templates;
import io.factwatch.common.UsageException;
import io.factwatch.config.Deployment;
import io.factwatch.config.StoreSuffix;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The jobs, alerts and dashboard of a Databricks bundle. A bundle expands {@code ${...}} in any string, so users' free
 * text reaches these files only inside escaped SQL literals.
 */
final class BundleResources {
    private static final String UPLOADS = "${workspace.artifact_path}/.internal/";
    private static final String WAREHOUSE = "${var.warehouse_id}";
    private static final String STORE_SUFFIX = "${var.store_suffix}";
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int MOST_TRIGGER_TABLES = 10;
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .enable(
                    YAMLGenerator.Feature.MINIMIZE_QUOTES,
                    YAMLGenerator.Feature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS,
                    YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .build();

    private final ResolvedConfig resolved;
    private final Deployment deployment;
    /** The store of whichever target is deployed. */
    private final Location targetStore;

    BundleResources(ResolvedConfig resolved) {
        this.resolved = resolved;
        this.deployment = resolved.deployment();
        this.targetStore = StoreSuffix.append(resolved.store().location(), STORE_SUFFIX);
    }

    String jobs() {
        Map<String, Object> run = job("run");
        run.putAll(
                deployment.trigger() == Deployment.Trigger.TABLE_UPDATE
                        ? OrderedMaps.of(
                                "trigger",
                                OrderedMaps.of(
                                        "table_update",
                                        OrderedMaps.of(
                                                "table_names",
                                                triggerTables(),
                                                "condition",
                                                "ANY_UPDATED",
                                                "wait_after_last_change_seconds",
                                                300)))
                        : OrderedMaps.of("schedule", schedule(deployment.runAt())));
        Map<String, Object> jobs = OrderedMaps.of("factwatch_run", run);
        if (resolved.entries().stream().anyMatch(WatchedTable::provesKeys)) {
            Map<String, Object> scan = job("scan");
            scan.put("schedule", schedule(deployment.scanAt()));
            jobs.put("factwatch_scan", scan);
        }
        return yaml("jobs", jobs);
    }

    private Map<String, Object> job(String command) {
        // The suffix is joined to its option, because it is empty in production.
        List<String> parameters = List.of(
                command,
                "--config",
                "${var.config_path}",
                "--store-suffix=" + STORE_SUFFIX,
                "--run-id",
                "{{job.run_id}}");
        Map<String, Object> task = OrderedMaps.of(
                "task_key",
                command,
                "spark_jar_task",
                OrderedMaps.of("main_class_name", "io.factwatch.cli.Task", "parameters", parameters));
        List<Object> tasks = new ArrayList<>(List.of(task));
        if (command.equals("run") && deployment.loadJob() != null) {
            tasks.add(
                    0,
                    OrderedMaps.of(
                            "task_key",
                            "load",
                            "run_job_task",
                            OrderedMaps.of("job_id", "${resources.jobs." + deployment.loadJob() + ".id}")));
            // A load that failed halfway is when the tables most need judging.
            task.putAll(
                    OrderedMaps.of("depends_on", List.of(OrderedMaps.of("task_key", "load")), "run_if", "ALL_DONE"));
        }
        Map<String, Object> job = OrderedMaps.of(
                "name",
                "Factwatch " + command,
                "max_concurrent_runs",
                1,
                "queue",
                OrderedMaps.of("enabled", true),
                "tasks",
                tasks);
        if (deployment.compute() == Deployment.Compute.SERVERLESS) {
            task.put("environment_key", "factwatch");
            // Serverless would run a failed task again, whatever max_retries says, and a blocking failure only repeats.
            task.put("disable_auto_optimization", true);
            job.put(
                    "environments",
                    List.of(OrderedMaps.of(
                            "environment_key",
                            "factwatch",
                            "spec",
                            OrderedMaps.of(
                                    "environment_version",
                                    "4",
                                    "java_dependencies",
                                    List.of(UPLOADS + "factwatch.jar")))));
        } else {
            task.putAll(OrderedMaps.of(
                    "job_cluster_key",
                    "factwatch",
                    "libraries",
                    List.of(OrderedMaps.of("jar", UPLOADS + "factwatch.jar"))));
            job.put(
                    "job_clusters",
                    List.of(OrderedMaps.of(
                            "job_cluster_key",
                            "factwatch",
                            "new_cluster",
                            OrderedMaps.of(
                                    "spark_version",
                                    "17.3.x-scala2.13",
                                    "node_type_id",
                                    "${var.node_type_id}",
                                    "autoscale",
                                    OrderedMaps.of("min_workers", 1, "max_workers", 8),
                                    "data_security_mode",
                                    "SINGLE_USER"))));
        }
        return job;
    }

    private List<String> triggerTables() {
        if (!resolved.schemas().isEmpty()) {
            throw new UsageException(
                    "trigger = table-update needs the name of every table, so it cannot watch a schema; use a schedule.");
        }
        List<Location> tables = resolved.tables().stream()
                .map(table -> table.config().table())
                .distinct()
                .toList();
        if (tables.size() > MOST_TRIGGER_TABLES
                || tables.stream()
                        .anyMatch(table -> table.isPath()
                                || Sql.nameParts(table.value()).size() != 3
                                || table.value().contains("${"))) {
            throw new UsageException("trigger = table-update takes up to " + MOST_TRIGGER_TABLES
                    + " tables, each named as catalog.schema.table.");
        }
        return tables.stream().map(Location::value).toList();
    }

    String alerts(List<Alert> alerts) {
        Map<String, Object> resources = new LinkedHashMap<>();
        alerts.forEach(alert -> resources.put(key(alert), alert(alert)));
        return yaml("alerts", resources);
    }

    private Map<String, Object> alert(Alert alert) {
        // A pause_status here would keep development mode from pausing the alert.
        Map<String, Object> schedule = OrderedMaps.of(
                "quartz_cron_schedule", deployment.alertsAt(),
                "timezone_id", deployment.zone().getId());
        Map<String, Object> notification = OrderedMaps.of(
                "notify_on_ok", true, "retrigger_seconds", SECONDS_PER_DAY, "subscriptions", subscriptions(alert));
        Map<String, Object> evaluation = OrderedMaps.of(
                "source",
                OrderedMaps.of("name", "violations", "display", "violations"),
                "comparison_operator",
                "GREATER_THAN",
                "threshold",
                OrderedMaps.of("value", OrderedMaps.of("double_value", 0)),
                "empty_result_state",
                "TRIGGERED",
                "notification",
                notification);
        String query = alert.query()
                .replace(
                        resolved.store().metrics().sql(),
                        targetStore.child("metrics").sql());
        return OrderedMaps.of(
                "display_name", "Factwatch: " + alert.title(),
                "warehouse_id", WAREHOUSE,
                "schedule", schedule,
                "evaluation", evaluation,
                "custom_summary", "{{ALERT_STATUS}}: " + alert.title(),
                "custom_description", Templates.fill(Alert.class, "alert_body.html", Map.of()),
                "query_text", query);
    }

    /** Only workspace users can subscribe, and an owner need not be one. An alert is never left without a subscriber. */
    private static List<Map<String, Object>> subscriptions(Alert alert) {
        return alert.subscribers().isEmpty()
                ? List.of(OrderedMaps.of("user_email", "${var.alert_user}"))
                : alert.subscribers().stream()
                        .map(each -> OrderedMaps.of(each.contains("@") ? "user_email" : "destination_id", each))
                        .toList();
    }

    /** Keys are plain ASCII, and a name that had to be changed for that keeps a digest to stay apart. */
    private static String key(Alert alert) {
        String plain = alert.name().replace('.', '-').replaceAll("[^a-z0-9_-]", "_");
        return "factwatch_" + plain
                + (alert.name().matches("[a-z0-9_.]+")
                        ? ""
                        : "_" + Json.digest(alert.name()).substring(0, 6));
    }

    String dashboard(String file) {
        Map<String, Object> dashboard =
                OrderedMaps.of("display_name", "Factwatch", "file_path", "./" + file, "warehouse_id", WAREHOUSE);
        if (!targetStore.isPath()) {
            List<String> parts = Sql.nameParts(targetStore.value());
            if (parts.size() > 1) {
                dashboard.put("dataset_catalog", parts.get(0));
            }
            dashboard.put("dataset_schema", parts.get(parts.size() - 1));
        }
        return yaml("dashboards", OrderedMaps.of("factwatch", dashboard));
    }

    private Map<String, Object> schedule(String cron) {
        return OrderedMaps.of(
                "quartz_cron_expression", cron, "timezone_id", deployment.zone().getId());
    }

    private static String yaml(String kind, Map<String, Object> resources) {
        try {
            return YAML.writeValueAsString(OrderedMaps.of("resources", OrderedMaps.of(kind, resources)));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
