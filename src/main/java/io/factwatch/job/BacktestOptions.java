package io.factwatch.job;

import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to replay. Start from {@link #lastQuarter()}.
 *
 * @param tables keys from the config; empty for all
 * @param from null for 90 days up to {@code to}
 * @param to null for the last complete day
 * @param badDays days known to be bad, besides those of incidents marked as real
 */
public record BacktestOptions(
        List<String> tables,
        @Nullable LocalDate from,
        @Nullable LocalDate to,
        Set<LocalDate> badDays) {
    public static BacktestOptions lastQuarter() {
        return new BacktestOptions(List.of(), null, null, Set.of());
    }

    public BacktestOptions between(LocalDate first, LocalDate last) {
        return new BacktestOptions(tables, first, last, badDays);
    }

    public BacktestOptions withBadDays(LocalDate... days) {
        return new BacktestOptions(tables, from, to, Set.of(days));
    }
}
