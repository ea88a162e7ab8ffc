package io.factwatch.config;

import io.factwatch.baseline.Holidays;
import io.factwatch.common.Location;
import io.factwatch.common.Words;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a table that {@code defaults} can give.
 *
 * @param lag how long after its end a day is complete
 * @param retention days older than this many are never judged
 * @param firstRunDays how many days back a first run reads
 * @param holidays a country code
 * @param quietDaysTable a table whose first date column lists quiet days
 * @param audience who gets the alerts and the messages
 * @param keyIndex whether hashes of a key that lies in no order may be kept in the store
 */
public record Policy(
        @Nullable String owner,
        @Nullable String runbook,
        ZoneId zone,
        Duration lag,
        @Nullable Integer retention,
        @Nullable Integer firstRunDays,
        Reach scope,
        @Nullable String holidays,
        Set<LocalDate> quietDays,
        @Nullable Location quietDaysTable,
        Duration runEvery,
        @Nullable Duration scanEvery,
        Audience audience,
        boolean diagnose,
        boolean keyIndex) {

    /** What the keys of new rows are compared with. */
    public enum Reach {
        TABLE,
        SLICE
    }

    public static final String EMAIL = "[\\w.+'-]+@[\\w-]+(\\.[\\w-]+)+";

    private static final int CENTURY = 36_600;

    /** What holds where nothing is set, in a config with these webhooks. */
    static Policy usual(Map<String, Webhook> webhooks) {
        return new Policy(
                null,
                null,
                ZoneId.of("UTC"),
                Duration.ZERO,
                null,
                null,
                Reach.TABLE,
                null,
                Set.of(),
                null,
                Duration.ofHours(26),
                null,
                Audience.nobody(webhooks),
                true,
                true);
    }

    /** The subscribers of the table's Databricks alerts. */
    public List<String> notifying() {
        return audience.subscribers();
    }

    Policy overriddenBy(Settings settings) {
        List<LocalDate> listed = settings.list("quiet-days", Values::date);
        return new Policy(
                settings.text("owner").orElse(owner),
                settings.text("runbook").orElse(runbook),
                settings.parsed("time-zone", Values::zone).orElse(zone),
                settings.parsed("lag", Values::duration).orElse(lag),
                settings.parsed("retention", Values.days(CENTURY)).orElse(retention),
                settings.parsed("first-run-reads", Values.days(CENTURY)).orElse(firstRunDays),
                settings.choice("scope", Reach.class).orElse(scope),
                settings.parsed("holidays", Policy::country).orElse(holidays),
                listed.isEmpty() ? quietDays : Set.copyOf(listed),
                settings.location("quiet-days-table").orElse(quietDaysTable),
                settings.parsed("run-every", Values::duration).orElse(runEvery),
                settings.parsed("scan-every", Values::duration).orElse(scanEvery),
                audience.overriddenBy(settings),
                settings.parsed("diagnose", Values::flag).orElse(diagnose),
                settings.parsed("key-index", Values::flag).orElse(keyIndex));
    }

    private static String country(String text) {
        String code = text.strip().toUpperCase(Locale.ROOT);
        if (!Holidays.countries().contains(code.replaceFirst("-.*", ""))) {
            throw new IllegalArgumentException("expected an ISO country code such as US or GB."
                    + (code.equals("UK") ? " Did you mean GB?" : Words.closeName(code, Holidays.countries())));
        }
        Holidays.of(code);
        return code;
    }
}
