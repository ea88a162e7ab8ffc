package io.factwatch.benchmark.speed;

import io.factwatch.engine.Engine;
import java.util.Map;

/** The embedded engine as a Spark Connect server on loopback. Each line of input makes it forget the tables it has opened. */
final class ConnectServer {
    private ConnectServer() {}

    /** Takes the port. */
    static void main(String[] arguments) {
        Engine.start(
                "local[*]",
                Map.of(
                        "spark.plugins", "org.apache.spark.sql.connect.SparkConnectPlugin",
                        "spark.connect.grpc.binding.address", "127.0.0.1",
                        "spark.connect.grpc.binding.port", arguments[0]));
        while (IO.readln() != null) {
            org.apache.spark.sql.delta.DeltaLog.clearCache();
            System.gc();
            IO.println("ready");
        }
        System.exit(0);
    }
}
