package io.factwatch.benchmark.speed;

import java.nio.file.Path;
import java.util.List;

/** Deequ on Spark 3.5 and Java 17, in a second process with the benchmark's heap and Spark settings. */
final class Deequ implements AutoCloseable {
    /** What Deequ is asked to do. */
    enum Work {
        UNIQUENESS,
        /** Size, completeness and uniqueness of all history, with their states saved. */
        FIRST_RUN,
        /** The last day, merged with those states. */
        NEXT_RUN
    }

    private final SecondJvm server;

    Deequ(Path jdk) {
        server = new SecondJvm(jdk, "deequ", List.of("deequ/classes"), "io.factwatch.benchmark.deequ.DeequServer");
    }

    /** The rows whose key is unique. */
    long uniqueRows(Work work, OrderLines table, List<String> key) {
        return Long.parseLong(server.ask(
                work.name(),
                table.folder().toString(),
                String.join(",", key),
                table.lastDay().toString()));
    }

    @Override
    public void close() {
        server.close();
    }
}
