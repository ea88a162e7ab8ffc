package io.factwatch.platform;

import static io.factwatch.platform.Processes.JAR;
import static io.factwatch.platform.Processes.engine;
import static io.factwatch.platform.Processes.java;
import static io.factwatch.platform.Processes.start;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.cli.Main;
import io.factwatch.testing.Lab;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The one packaged JAR on each kind of Spark. */
class EnginesIT {
    private static final List<String> DELTA = List.of(
            "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
            "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.sql.shuffle.partitions=2",
            "spark.databricks.delta.snapshotPartitions=1");
    private static final String TESTS =
            Path.of("target/test-classes").toAbsolutePath().toString();

    @TempDir
    Path folder;

    private static String[] withSettings(List<String> settings, String... rest) {
        return Stream.concat(
                        Stream.concat(DELTA.stream(), settings.stream()).map(setting -> "-D" + setting),
                        Arrays.stream(rest))
                .toArray(String[]::new);
    }

    private static void assertNight(String output) {
        assertThat(output)
                .containsSubsequence(
                        "run returned",
                        "run threw Factwatch ended with code 1: orders has 1 duplicated key",
                        "scan threw Factwatch ended with code 1",
                        "orders: 1 violation",
                        "alerts threw",
                        "report returned",
                        "stored 42 1.0 replay the rows added since version 0",
                        "session kept true")
                .doesNotContain("ERROR ");
    }

    @ParameterizedTest
    @CsvSource({"spark3, true, Asia/Kolkata", "spark4, false, America/Los_Angeles"})
    void runsOnClassicSpark(String profile, boolean ansi, String zone) {
        String output = start(
                        folder,
                        Map.of(),
                        java(
                                engine(profile) + ":" + JAR + ":" + TESTS,
                                withSettings(
                                        List.of(
                                                "spark.master=local[2]",
                                                "spark.sql.ansi.enabled=" + ansi,
                                                "spark.sql.session.timeZone=" + zone),
                                        Scenario.class.getName(),
                                        folder.toString())))
                .expect(0);
        assertNight(output);
        assertThat(output.contains("collated has 1 duplicated key")).isEqualTo(profile.equals("spark4"));
    }

    @Test
    void runsOverSparkConnectByCatalogNames() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> settings = List.of(
                "spark.master=local[2]",
                "spark.connect.grpc.binding.address=127.0.0.1",
                "spark.connect.grpc.binding.port=" + port);
        String client = engine("connect-client") + ":" + JAR;
        try (Processes.Running server = start(
                folder,
                Map.of(),
                java(
                        engine("connect-server"),
                        withSettings(settings, "org.apache.spark.sql.connect.service.SparkConnectServer")))) {
            // The client retries until the server is up.
            String address = "sc://127.0.0.1:" + port;
            String output = start(
                            folder,
                            Map.of("SPARK_REMOTE", address),
                            java(client + ":" + TESTS, Scenario.class.getName(), folder.toString(), "shop."))
                    .expect(0);
            assertNight(output);
            assertThat(output).contains("collated has 1 duplicated key");
            assertThat(start(folder, Map.of(), java(client, Main.class.getName(), "init", "shop", "--remote", address))
                            .expect(0))
                    .contains("table = \"shop.orders\"", "day = at");
            assertThat(server.process().isAlive()).isTrue();
        }
    }

    @Test
    void aScanOnSeparateExecutorsSurvivesLosingOne() throws IOException {
        Path home = Files.createDirectories(folder.resolve("spark/jars")).getParent();
        Files.createFile(home.resolve("RELEASE"));
        for (String jar : engine("spark3").split(":", -1)) {
            Files.createSymbolicLink(home.resolve("jars").resolve(Path.of(jar).getFileName()), Path.of(jar));
        }
        Lab lab = new Lab(folder);
        Lab.spark()
                .sql("SELECT md5(string(IF(id % 100000 = 1, id - 1, id))) AS k FROM range(0, 4000000, 1, 8)")
                .write()
                .format("delta")
                .save(lab.path("t").toString());
        String config = Files.writeString(
                        folder.resolve("f.conf"),
                        "factwatch { store = ./store, tables.t { table = ./t, grain = k, diagnose = off } }")
                .toString();
        Function<String, Processes.Running> submit = command -> start(
                folder,
                Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.12", "SPARK_LOCAL_IP", "127.0.0.1"),
                java(
                        home + "/jars/*",
                        withSettings(
                                List.of(
                                        "spark.sql.files.maxPartitionBytes=8m",
                                        "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1",
                                        "spark.local.dir=" + folder.resolve("scratch")),
                                "org.apache.spark.deploy.SparkSubmit",
                                "--master",
                                "local-cluster[2,1,1024]",
                                JAR.toString(),
                                command,
                                "--config",
                                config)));

        try (Processes.Running scan = submit.apply("scan")) {
            awaitFingerprints(scan);
            assertThat(scan.process()
                            .descendants()
                            .filter(child -> child.info().command().orElse("").endsWith("java"))
                            .findFirst()
                            .orElseThrow()
                            .destroyForcibly())
                    .isTrue();
            assertThat(scan.expect(1)).contains("t has 40 duplicated keys on (k), with 40 surplus rows");
        }
        assertThat(submit.apply("run").expect(1)).contains("t has 40 duplicated keys");
        assertThat(submit.apply("alerts").expect(1)).contains("t: 1 violation");
    }

    /** Waits until an executor has written a shuffle file too large to be anything but fingerprints. */
    private void awaitFingerprints(Processes.Running scan) {
        while (scan.process().isAlive() && largestShuffleFile(folder.toFile()) < 500_000) {
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    private static long largestShuffleFile(File place) {
        File[] inside = place.listFiles();
        return inside == null
                ? (place.getName().startsWith("shuffle_") ? place.length() : 0)
                : Arrays.stream(inside)
                        .mapToLong(EnginesIT::largestShuffleFile)
                        .max()
                        .orElse(0);
    }

    @Test
    void theJarHoldsNeitherSparkNorAnyLibraryThatARuntimeMayCarry() throws IOException {
        try (java.util.jar.JarFile jar = new java.util.jar.JarFile(JAR.toFile())) {
            assertThat(jar.stream().map(entry -> entry.getName()).filter(name -> name.endsWith(".class")))
                    .allMatch(name -> name.startsWith("io/factwatch/") || name.startsWith("de/focus_shift/"));
        }
        assertThat(Files.size(JAR)).isLessThan(10_000_000);
    }

    @Test
    void theArchiveRunsTheDemoOutsideTheCheckoutAndLittersNothing() throws IOException {
        start(
                        folder,
                        Map.of(),
                        List.of(
                                "tar",
                                "xzf",
                                Path.of("target/factwatch-launcher.tar.gz")
                                        .toAbsolutePath()
                                        .toString()))
                .expect(0);
        Path elsewhere = Files.createDirectory(folder.resolve("else where"));
        assertThat(start(elsewhere, Map.of(), List.of("../factwatch/factwatch", "demo", "--dir", "../demo"))
                        .expect(0))
                .contains("4,920 rows", "Now your own table");
        assertThat(elsewhere).isEmptyDirectory();
        assertThat(folder.resolve("demo/report.html")).isNotEmptyFile();
    }
}
