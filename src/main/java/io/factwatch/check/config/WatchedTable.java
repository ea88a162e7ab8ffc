package io.factwatch.check.config;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Webhook;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of the config and its checks. */
public record WatchedTable(TableConfig config, List<ConfiguredCheck> checks) {
    public static final String OVERDUE_EFFECT = "Nothing that goes wrong in the table is noticed meanwhile";
    public static final String OVERDUE_ADVICE = "Look at the job in its scheduler, and start it again";

    public String key() {
        return config.key();
    }

    public boolean provesKeys() {
        return checks.stream().anyMatch(check -> check.check().provesKeys());
    }

    /** Whether it was found in a schema, and has no entry of its own. */
    public boolean isFound() {
        return key().contains(".");
    }

    /** How often each job has to come before the table is overdue. A schema is overdue in place of its tables. */
    public Map<String, Duration> schedule() {
        if (isFound()) {
            return Map.of();
        }
        Map<String, Duration> schedule =
                new TreeMap<>(Map.of("run", config.policy().runEvery()));
        Stream.ofNullable(config.policy().scanEvery())
                .filter(unused -> provesKeys())
                .forEach(every -> schedule.put("scan", every));
        return schedule;
    }

    /** How the sentence on a job that has not come begins. */
    public String overdue(String job) {
        return key() + " is overdue: a " + job + " is expected every "
                + Words.duration(Objects.requireNonNull(schedule().get(job))) + ", and ";
    }

    /** The whole sentence, if the job is overdue. */
    public Optional<String> overdue(String job, @Nullable Instant last, Instant now) {
        return last != null
                        && !last.plus(Objects.requireNonNull(schedule().get(job)))
                                .isBefore(now)
                ? Optional.empty()
                : Optional.of(overdue(job)
                        + (last == null ? "there has been none." : "the last was at " + Words.minute(last) + "."));
    }

    /** Every webhook that hears of this table or of one of its checks. */
    public List<Webhook> webhooks() {
        return Stream.concat(
                        config.policy().audience().webhooks().stream(),
                        checks.stream().flatMap(check -> check.config().webhooks().stream()))
                .distinct()
                .toList();
    }

    public ConfiguredCheck check(String name) {
        return checks.stream()
                .filter(check -> check.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new UsageException(key() + " has no check " + name + "."
                        + Words.suggestion(
                                name, checks.stream().map(ConfiguredCheck::name).toList())));
    }
}
