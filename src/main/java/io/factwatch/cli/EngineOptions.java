package io.factwatch.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Which Spark the launcher uses. */
public final class EngineOptions {
    @Option(
            names = "--master",
            paramLabel = "URL",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Run on this Spark master instead of embedded.")
    String master = "local[*]";

    @Option(
            names = "--remote",
            paramLabel = "URL",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Run over Spark Connect, as in sc://host:15002.")
    @Nullable
    String remote;

    @Option(
            names = "--conf",
            paramLabel = "KEY=VALUE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "A Spark setting.")
    Map<String, String> settings = new LinkedHashMap<>();

    /** The launcher acts on this before the JVM starts. */
    @Option(
            names = "--spark",
            paramLabel = "3|4",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The engine's Spark version (default: 4). Spark 3 needs Java 17.")
    int version = 4;

    /** Whether the same command without these options would reach the same tables. */
    boolean isUsual() {
        return remote == null && settings.isEmpty() && master.matches("local(\\[.*)?") && version == 4;
    }
}
