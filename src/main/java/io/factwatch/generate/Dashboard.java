package io.factwatch.generate;

import io.factwatch.common.Json;
import io.factwatch.common.Sql;
import io.factwatch.common.Templates;
import io.factwatch.config.StoreConfig;
import io.factwatch.store.StoreViews;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The {@code .lvdash.json} of a dashboard on the metrics table. */
final class Dashboard {
    /** A filter's default is fixed text, and which metrics exist shows only in the store, so the query picks one under this name. */
    private static final String AUTOMATIC = "Automatic";

    private static final String QUERY = "main_query";
    private static final int WIDTH = 12;

    private Dashboard() {}

    static String json(StoreConfig store) {
        // A bundle expands no variables in this file. It gives each target's schema as the datasets' default instead.
        String metrics = store.location().isPath() ? store.metrics().sql() : Sql.identifier("metrics");
        Map<String, String> queries = Map.of(
                "metrics", metrics,
                "latest", StoreViews.latest(metrics),
                "open", StoreViews.openAmongMany(metrics),
                "automatic", Sql.literal(AUTOMATIC));
        List<Map<String, Object>> datasets = Stream.of("health", "open", "series")
                .map(name -> dataset(name, Templates.fill(Dashboard.class, "dashboard_" + name + ".sql", queries)))
                .toList();
        List<Map<String, Object>> layout = List.of(
                placed(
                        0,
                        6,
                        table(
                                "open",
                                "Open failures",
                                List.of(
                                        "opened_at",
                                        "table_name",
                                        "check_name",
                                        "severity",
                                        "message",
                                        "owner",
                                        "runbook"))),
                placed(
                        6,
                        6,
                        table(
                                "health",
                                "Health by table",
                                List.of("table_name", "health", "blocking", "warnings", "last_run"))),
                placed(12, 1, filter()),
                placed(13, 7, chart()));
        Map<String, Object> page = OrderedMaps.of(
                "name", "factwatch",
                "displayName", "Factwatch",
                "pageType", "PAGE_TYPE_CANVAS",
                "layoutVersion", "GRID_V1",
                "layout", layout);
        return Json.pretty(OrderedMaps.of("datasets", datasets, "pages", List.of(page))) + "\n";
    }

    private static Map<String, Object> dataset(String name, String query) {
        List<String> lines = query.lines().map(line -> line + "\n").toList();
        return OrderedMaps.of("name", name, "displayName", name, "queryLines", lines);
    }

    private static Map<String, Object> placed(int top, int height, Map<String, Object> widget) {
        return OrderedMaps.of(
                "position", OrderedMaps.of("x", 0, "y", top, "width", WIDTH, "height", height), "widget", widget);
    }

    private static Map<String, Object> table(String dataset, String title, List<String> fields) {
        List<Map<String, Object>> columns =
                fields.stream().map(field -> OrderedMaps.of("fieldName", field)).toList();
        return widget(
                dataset + "_table",
                query(dataset, fields, true),
                spec(2, "table", title, OrderedMaps.of("columns", columns)));
    }

    private static Map<String, Object> filter() {
        Map<String, Object> field = OrderedMaps.of("fieldName", "metric", "queryName", QUERY);
        Map<String, Object> spec = spec(2, "filter-single-select", "Metric", OrderedMaps.of("fields", List.of(field)));
        Map<String, Object> values =
                OrderedMaps.of("dataType", "STRING", "values", List.of(OrderedMaps.of("value", AUTOMATIC)));
        spec.put("selection", OrderedMaps.of("defaultSelection", OrderedMaps.of("values", values)));
        // "All" would draw every metric as one line.
        spec.put("disallowAll", true);
        return widget("pick", query("series", List.of("metric"), false), spec);
    }

    private static Map<String, Object> chart() {
        Map<String, Object> axes = OrderedMaps.of(
                "x", axis("day", "temporal"), "y", axis("value", "quantitative"), "color", axis("line", "categorical"));
        return widget(
                "band",
                query("series", List.of("day", "line", "value"), true),
                spec(3, "line", "The metric against its expected band", axes));
    }

    private static Map<String, Object> axis(String field, String scale) {
        return OrderedMaps.of("fieldName", field, "scale", OrderedMaps.of("type", scale));
    }

    private static Map<String, Object> widget(String name, Map<String, Object> query, Map<String, Object> spec) {
        return OrderedMaps.of(
                "name", name, "queries", List.of(OrderedMaps.of("name", QUERY, "query", query)), "spec", spec);
    }

    private static Map<String, Object> query(String dataset, List<String> fields, boolean everyRow) {
        List<Map<String, Object>> selected = fields.stream()
                .map(field -> OrderedMaps.of("name", field, "expression", Sql.identifier(field)))
                .toList();
        return OrderedMaps.of("datasetName", dataset, "fields", selected, "disaggregated", everyRow);
    }

    private static Map<String, Object> spec(int version, String type, String title, Map<String, Object> encodings) {
        Map<String, Object> frame = OrderedMaps.of("showTitle", true, "title", title);
        return OrderedMaps.of("version", version, "widgetType", type, "encodings", encodings, "frame", frame);
    }
}
