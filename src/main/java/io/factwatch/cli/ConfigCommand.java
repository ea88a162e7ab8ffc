package io.factwatch.cli;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.common.Lazy;
import io.factwatch.common.Words;
import io.factwatch.config.ConfigSource;
import io.factwatch.config.StoreSuffix;
import io.factwatch.job.Factwatch;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that works on a config. */
abstract class ConfigCommand extends BaseCommand {
    @Option(
            names = "--config",
            required = true,
            paramLabel = "FILE",
            description = "The config: a path, or an address on a Volume or an object store.")
    private String config;

    @Option(names = "--now", paramLabel = "INSTANT", description = "The clock, as in 2026-03-10T05:00:00Z.")
    private @Nullable Instant now;

    @Option(
            names = "--store-suffix",
            paramLabel = "TEXT",
            description = "Use a store of its own, named as the config's with this at the end.")
    private String storeSuffix = "";

    private final Lazy<ResolvedConfig> resolved = new Lazy<>(this::read);

    private ResolvedConfig read() {
        ResolvedConfig read = ResolvedConfig.read(ConfigSource.at(config, cli()::spark));
        if (now == null && read.demoClock() != null) {
            cli().progress("The demo's clock stands at " + Words.minute(read.demoClock()) + ".");
        }
        return read.withStore(StoreSuffix.apply(read.store(), storeSuffix));
    }

    final ResolvedConfig resolved() {
        return resolved.get();
    }

    final Clock clock() {
        return now == null ? resolved().clock(Clock.systemUTC()) : Clock.fixed(now, ZoneOffset.UTC);
    }

    final Factwatch factwatch() {
        return Factwatch.of(cli().spark(resolved()), resolved())
                .withClock(clock())
                .withLauncher(cli().launcher(config, storeSuffix))
                .withProgress(cli()::progress);
    }
}
