package io.factwatch.store;

import io.factwatch.common.Templates;
import io.factwatch.config.StoreConfig;
import java.util.Map;

/** The queries that say which results are current and open. Views, alerts and the dashboard all use these. */
public final class StoreViews {
    private StoreViews() {}

    /** The current results among the rows of {@code metrics}, a table name or a query in brackets. */
    public static String latest(String metrics) {
        return over(metrics, "");
    }

    /** The current results that alert now. */
    public static String open(String metrics) {
        return over(
                metrics,
                "\n"
                        + Templates.fill(StoreViews.class, "open_failures.sql", Map.of())
                                .stripTrailing());
    }

    /** The same as {@link #open}, for many tables and years: only the rows since each table's last run are sorted. */
    public static String openAmongMany(String metrics) {
        return open(Templates.fill(StoreViews.class, "since_last_run.sql", Map.of("metrics", metrics))
                .strip());
    }

    private static String over(String metrics, String narrowing) {
        return Templates.fill(StoreViews.class, "metrics_latest.sql", Map.of("metrics", metrics))
                        .strip()
                + narrowing;
    }

    static Map<String, String> all(StoreConfig store) {
        String metrics = store.metrics().sql();
        return Map.of("metrics_latest", latest(metrics), "open_failures", openAmongMany(metrics));
    }
}
