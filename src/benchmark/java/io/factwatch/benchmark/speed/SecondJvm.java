package io.factwatch.benchmark.speed;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A process with this JVM's options, which answers each line of its input with one of output, and ends with its input. */
final class SecondJvm implements AutoCloseable {
    static final Path HOME = Path.of(System.getProperty("factwatch.home"));
    static final Path THIS_JDK = Path.of(System.getProperty("java.home"));
    private static final Path BUILT = HOME.resolve("target/launcher");

    private final Process process;
    private final PrintWriter requests;

    /** {@code profile} names libraries that the launcher has fetched, and {@code built} is what it has built. */
    SecondJvm(Path jdk, String profile, List<String> built, String... mainAndArguments) {
        try {
            List<String> classPath = new ArrayList<>(List.of(Files.readString(BUILT.resolve(profile + ".classpath"))));
            built.forEach(name -> classPath.add(BUILT.resolve(name).toString()));
            List<String> command =
                    new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
            command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
            command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
            command.addAll(List.of(mainAndArguments));
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requests = new PrintWriter(process.outputWriter(), true);
    }

    /** JAVA17_HOME, or a JDK 17 that the system has installed. */
    static Optional<Path> jdk17() {
        return Stream.concat(
                        Stream.ofNullable(System.getenv("JAVA17_HOME")).map(Path::of),
                        Stream.ofNullable(new File("/usr/lib/jvm").listFiles((_, name) -> name.contains("-17-")))
                                .flatMap(Arrays::stream)
                                .map(File::toPath))
                .filter(jdk -> Files.isExecutable(jdk.resolve("bin/java")))
                .findFirst();
    }

    /** Sends the fields parted by tabs. */
    String ask(String... fields) {
        requests.println(String.join("\t", fields));
        return process.inputReader()
                .lines()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The second JVM ended without an answer"));
    }

    /** Prints all further output as it comes. */
    void relay() {
        process.inputReader().lines().forEach(IO::println);
    }

    @Override
    public void close() {
        requests.close();
        int code = process.onExit().join().exitValue();
        if (code != 0) {
            throw new IllegalStateException("The second JVM ended with code " + code);
        }
    }
}
