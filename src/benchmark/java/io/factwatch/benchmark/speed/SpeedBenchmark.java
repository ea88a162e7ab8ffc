package io.factwatch.benchmark.speed;

import io.factwatch.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** Runs the named parts, or all, and prints a Markdown row for each ratio as it is known. */
public final class SpeedBenchmark {
    private static final List<String> PARTS = List.of(
            "named",
            "connect",
            "rules",
            "audit",
            "reconcile",
            "unpartitioned",
            "tenfold",
            "native",
            "base",
            "duplicates",
            "variants",
            "ordered",
            "shuffled",
            "small",
            "schema",
            "process",
            "store",
            "wide",
            "files",
            "deequ");

    private SpeedBenchmark() {}

    static void main(String[] arguments) throws IOException {
        List<String> parts = arguments.length == 0 ? PARTS : List.of(arguments);
        if (!PARTS.containsAll(parts)) {
            System.err.println("The parts are: " + String.join(" ", PARTS));
            System.exit(2);
        }
        if ((parts.contains("deequ") || parts.contains("native"))
                && SecondJvm.jdk17().isEmpty()) {
            System.err.println("Deequ and Comet run on an older Spark, with Java 17: point JAVA17_HOME at a JDK 17.");
            System.exit(2);
        }
        Path folder = Files.createTempDirectory("factwatch-benchmark");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
        SparkSession spark = Engine.start("local[*]", Map.of()).spark();
        LargeTables large = new LargeTables(spark, folder);
        NamedTables named = new NamedTables(spark, folder);
        SmallTables small = new SmallTables(spark, folder);
        Extremes extremes = new Extremes(spark, folder);
        IO.println("| work | Factwatch | peer | ratio | also measured |\n|---|---|---|---|---|");
        // These warm up by themselves, or time other processes.
        if (!List.of("named", "unpartitioned", "tenfold", "native", "connect", "process")
                .containsAll(parts)) {
            large.warmUp();
        }
        for (String part : parts) {
            switch (part) {
                case "base" -> large.base();
                case "named" -> named.partitioned();
                case "unpartitioned" -> named.unpartitioned();
                case "connect" -> OverConnect.compare(named.table());
                case "native" ->
                    new NativeEngines(spark, folder).compare(SecondJvm.jdk17().orElseThrow());
                case "rules" -> new RowRules(spark, named.table()).compare();
                case "audit" -> new Audits(spark, named.table()).compare();
                case "duplicates" -> large.duplicates();
                case "variants" -> large.variants();
                case "tenfold" -> named.tenfold();
                case "ordered" -> large.tenfoldScan(OrderLines.Shape.PARTITIONED);
                case "shuffled" -> large.tenfoldScan(OrderLines.Shape.SHUFFLED);
                case "small" -> small.fifty();
                case "schema" -> new WholeSchema(spark, folder).compare();
                case "process" -> small.wholeProcess();
                case "store" -> extremes.oldStore();
                case "wide" -> extremes.wide();
                case "reconcile" -> new Layers(spark, named.table()).compare();
                case "deequ" ->
                    new BesideDeequ(spark, folder).compare(SecondJvm.jdk17().orElseThrow());
                default -> extremes.manyFiles();
            }
        }
        System.exit(0);
    }
}
