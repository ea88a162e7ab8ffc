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
    private Dashboard() {}

    static String json(StoreConfig store) {
        String metrics = store.metrics().sql();
        Map<String, String> queries = Map.of(
                "metrics", metrics, "latest", StoreViews.latest(metrics), "open", StoreViews.openAmongMany(metrics));
        List<Map<String, Object>> datasets = Stream.of("health", "open", "figures")
                .map(name -> Tree.of(
                        "name",
                        name,
                        "displayName",
                        name,
                        "queryLines",
                        Templates.fill(Dashboard.class, "dashboard_" + name + ".sql", queries)
                                .lines()
                                .map(line -> line + "\n")
                                .toList()))
                .toList();
        Map<String, Object> chart = Tree.of(
                "x", axis("day", "temporal"), "y", axis("value", "quantitative"), "color", axis("line", "categorical"));
        List<Map<String, Object>> layout = List.of(
                table(
                        0,
                        "open",
                        "Open failures",
                        List.of("opened_at", "table_name", "check_name", "severity", "message", "owner", "runbook")),
                table(
                        6,
                        "health",
                        "Health by table",
                        List.of("table_name", "health", "blocking", "warnings", "last_run")),
                widget(
                        "pick",
                        12,
                        1,
                        "figures",
                        List.of("figure"),
                        2,
                        "filter-single-select",
                        "Figure",
                        Tree.of("fields", List.of(Tree.of("fieldName", "figure", "queryName", "main_query")))),
                widget(
                        "band",
                        13,
                        7,
                        "figures",
                        List.of("day", "line", "value"),
                        3,
                        "line",
                        "The figure against its expected band",
                        chart));
        return Json.pretty(Tree.of(
                        "datasets",
                        datasets,
                        "pages",
                        List.of(Tree.of(
                                "name",
                                "factwatch",
                                "displayName",
                                "Factwatch",
                                "pageType",
                                "PAGE_TYPE_CANVAS",
                                "layoutVersion",
                                "GRID_V1",
                                "layout",
                                layout))))
                + "\n";
    }

    private static Map<String, Object> axis(String field, String scale) {
        return Tree.of("fieldName", field, "scale", Tree.of("type", scale));
    }

    private static Map<String, Object> table(int top, String dataset, String title, List<String> fields) {
        return widget(
                dataset + "_table",
                top,
                6,
                dataset,
                fields,
                2,
                "table",
                title,
                Tree.of(
                        "columns",
                        fields.stream()
                                .map(field -> Tree.of("fieldName", field))
                                .toList()));
    }

    private static Map<String, Object> widget(
            String name,
            int top,
            int height,
            String dataset,
            List<String> fields,
            int version,
            String type,
            String title,
            Map<String, Object> encodings) {
        Map<String, Object> query = Tree.of(
                "datasetName",
                dataset,
                "fields",
                fields.stream()
                        .map(field -> Tree.of("name", field, "expression", Sql.identifier(field)))
                        .toList(),
                "disaggregated",
                !type.startsWith("filter"));
        return Tree.of(
                "position",
                Tree.of("x", 0, "y", top, "width", 12, "height", height),
                "widget",
                Tree.of(
                        "name",
                        name,
                        "queries",
                        List.of(Tree.of("name", "main_query", "query", query)),
                        "spec",
                        Tree.of(
                                "version",
                                version,
                                "widgetType",
                                type,
                                "encodings",
                                encodings,
                                "frame",
                                Tree.of("showTitle", true, "title", title))));
    }
}
