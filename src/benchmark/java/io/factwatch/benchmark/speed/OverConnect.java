package io.factwatch.benchmark.speed;

import io.factwatch.engine.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** Appends to a table by name, with both sides in a process that has only the Spark Connect client. */
final class OverConnect {
    /** Factwatch comes from its JAR, which it uploads to the server. */
    private static final List<String> BUILT = List.of("factwatch.jar", "benchmark/classes");

    private OverConnect() {}

    static void compare(OrderLines table) {
        try (SecondJvm client = new SecondJvm(
                SecondJvm.THIS_JDK,
                "connect-client",
                BUILT,
                OverConnect.class.getName(),
                table.folder().toString(),
                String.valueOf(table.days()))) {
            client.relay();
        }
        table.skip(Stopwatch.REPETITIONS);
    }

    /** Takes the table's folder and its number of days. */
    static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        String port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = String.valueOf(free.getLocalPort());
        }
        try (SecondJvm server =
                new SecondJvm(SecondJvm.THIS_JDK, "connect-server", BUILT, ConnectServer.class.getName(), port)) {
            // It answers once it listens.
            server.ask();
            try (Engine engine = Engine.connect("sc://127.0.0.1:" + port, Map.of())) {
                SparkSession spark = engine.spark();
                Supplier<Stopwatch> cold = () -> new Stopwatch(server::ask);
                OrderLines small = NamedTables.forWarmUp(spark, folder.resolveSibling("connect_warm_up"));
                new Nights(spark, small, cold)
                        .measure("warm-up", Collections.nCopies(Stopwatch.REPETITIONS, small::loadDay), _ -> true);
                OrderLines table =
                        OrderLines.register(spark, folder, NamedTables.VALUES, Integer.parseInt(arguments[1]));
                new Nights(spark, table, cold).compare("an append, over Spark Connect", table::loadDay);
            }
        }
        System.exit(0);
    }
}
