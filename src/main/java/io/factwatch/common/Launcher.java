package io.factwatch.common;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How to call the command line again on the same config.
 *
 * @param configOptions the options that name the config and its store
 */
public record Launcher(String program, List<String> configOptions) {
    /** The launcher that started this JVM, or else the one on the path. */
    public static Launcher of(String config, String storeSuffix) {
        List<String> options = new ArrayList<>(List.of("--config", config));
        if (!storeSuffix.isEmpty()) {
            options.add("--store-suffix=" + storeSuffix);
        }
        return new Launcher(System.getProperty("factwatch.launcher", "factwatch"), List.copyOf(options));
    }

    /** A line for a POSIX shell. */
    public String command(String name, String... arguments) {
        return line(Stream.of(List.of(program, name), configOptions, List.of(arguments))
                .flatMap(List::stream));
    }

    /** The line that runs a statement which needs no config. */
    public String sql(String statement) {
        return line(Stream.of(program, "sql", statement));
    }

    private static String line(Stream<String> words) {
        return words.map(word ->
                        word.matches("[\\w./:@%+,-][\\w./:@%+,=-]*") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }
}
