package io.factwatch.config;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How the generated Databricks resources run.
 *
 * @param runAt when the nightly job starts, as a Quartz cron expression in {@code zone}
 * @param loadJob the key of the bundle's job that loads the tables, which the nightly job then runs first
 */
public record Deployment(
        Compute compute,
        Trigger trigger,
        @Nullable String loadJob,
        String runAt,
        String scanAt,
        String alertsAt,
        ZoneId zone) {
    /** What the jobs run on. */
    public enum Compute {
        CLASSIC,
        SERVERLESS
    }

    /** What starts the nightly job. */
    public enum Trigger {
        SCHEDULE,
        TABLE_UPDATE
    }

    static Deployment read(Settings settings, ZoneId zone) {
        Deployment deployment = new Deployment(
                settings.choice("compute", Compute.class).orElse(Compute.CLASSIC),
                settings.choice("trigger", Trigger.class).orElse(Trigger.SCHEDULE),
                settings.parsed("load-job", Values.matching("[\\w-]+", "the key of a job in the bundle"))
                        .orElse(null),
                cron(settings, "run-at", "0 0 5 * * ?"),
                cron(settings, "scan-at", "0 0 7 ? * SUN"),
                cron(settings, "alerts-at", "0 30 * * * ?"),
                zone);
        if (deployment.loadJob != null && deployment.trigger == Trigger.TABLE_UPDATE) {
            settings.problem("load-job", "the load would trigger itself; use either this or trigger = table-update.");
        }
        settings.refuseUnknownKeys();
        return deployment;
    }

    private static String cron(Settings settings, String key, String usual) {
        return settings.parsed(
                        key,
                        Values.matching(
                                "[\\w*?,/#-]+( [\\w*?,/#-]+){5,6}", "a Quartz schedule such as \"" + usual + "\""))
                .orElse(usual);
    }
}
