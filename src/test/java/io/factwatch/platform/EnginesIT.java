package io.factwatch.platform;

import static io.factwatch.platform.Processes.JAR;
import static io.factwatch.platform.Processes.engine;
import static io.factwatch.platform.Processes.java;
import static io.factwatch.platform.Processes.jdk17;
import static io.factwatch.platform.Processes.start;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.cli.Cli;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Command;

/** The one packaged JAR on each kind of Spark. */
@Execution(ExecutionMode.CONCURRENT)
class EnginesIT {
    static final List<String> DELTA = List.of(
            "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
            "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.sql.shuffle.partitions=2",
            "spark.databricks.delta.snapshotPartitions=1");
    private static final String SCENARIO = Path.of("src/test/java/io/factwatch/platform/Scenario.java")
            .toAbsolutePath()
            .toString();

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
                        "grain = [id]",
                        "init returned",
                        "The config is valid.",
                        "backtest returned",
                        "run returned",
                        "audit threw Factwatch ended with code 1: orders has 10 duplicated keys",
                        "quarantined 9",
                        "run threw Factwatch ended with code 1: orders has 1 duplicated key",
                        "scan threw Factwatch ended with code 1",
                        "k1999",
                        "rows returned",
                        "extra",
                        "rows returned",
                        "orders: 1 violation",
                        "alerts threw",
                        "report returned",
                        "stored 42 1.0 replay the rows added since version 0",
                        "incident returned",
                        "accept returned",
                        "generate returned",
                        "Quiet. 4 tables",
                        "demo returned",
                        "found.batch (day at; key id)",
                        "session kept true")
                .doesNotContain("ERROR ");

        assertThat(Arrays.stream(Cli.class.getAnnotation(Command.class).subcommands()))
                .as("the scenario has every command")
                .map(command -> command.getAnnotation(Command.class).name())
                .allSatisfy(name -> assertThat(output).containsPattern("(?m)^" + name + " (returned|threw)"));
    }

    /** Each takes minutes, and the other tests use the newest Spark, so only {@code -Dengines=all} goes beyond the oldest. */
    static Stream<Arguments> classicEngines() {
        return Stream.of(
                        Arguments.of("spark3", 17, true, "Asia/Kolkata"),
                        Arguments.of("spark40", 17, true, "UTC"),
                        Arguments.of("spark4", 25, false, "America/Los_Angeles"))
                .limit("all".equals(System.getProperty("engines")) ? Long.MAX_VALUE : 1);
    }

    @ParameterizedTest
    @MethodSource("classicEngines")
    void runsOnClassicSpark(String profile, int release, boolean ansi, String zone) {

        String output = start(
                        folder,
                        Map.of(),
                        java(
                                release == 17 ? jdk17() : Path.of(System.getProperty("java.home")),
                                engine(profile) + ":" + JAR,
                                withSettings(
                                        List.of(
                                                "spark.master=local[2]",
                                                "spark.sql.ansi.enabled=" + ansi,
                                                "spark.sql.session.timeZone=" + zone),
                                        SCENARIO,
                                        folder.toString())))
                .expect(0);
        assertNight(output);
        assertThat(output.contains("collated has 1 duplicated key")).isEqualTo(!profile.equals("spark3"));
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
                            folder, Map.of("SPARK_REMOTE", address), java(client, SCENARIO, folder.toString(), "shop."))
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
                Map.of(
                        "JAVA_HOME",
                        jdk17().toString(),
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.12",
                        "SPARK_LOCAL_IP",
                        "127.0.0.1"),
                java(
                        jdk17(),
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
    void aDeltaOfAnotherSparkIsOneSentence() {
        String classPath = Stream.concat(
                        Arrays.stream(engine("spark4").split(":", -1)).filter(jar -> !jar.contains("/io/delta/")),
                        Arrays.stream(engine("spark3").split(":", -1)).filter(jar -> jar.contains("/io/delta/")))
                .collect(Collectors.joining(":"));
        Processes.Running command =
                start(folder, Map.of(), java(classPath + ":" + JAR, Main.class.getName(), "sql", "SELECT 1"));
        assertThat(command.expect(3)).isEmpty();
        assertThat(Processes.read(command.err()))
                .hasLineCount(1)
                .contains(
                        "runs on Spark 3.5 to 4.2",
                        "does not link with Spark " + Lab.spark().version() + " on Java "
                                + Runtime.version().feature());
    }
}
