package io.factwatch.benchmark.speed;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Answers each line of standard input (Parquet files and a query on {@code lines}, parted by a tab) with a count from
 * Comet. A JDK 17 runs this file as source, with only Comet and its Spark on the class path.
 */
public final class CometServer {
    private static final Pattern NOT_NATIVE = Pattern.compile(
            "\\b(\\w*(?<!CometHash)Aggregate|Exchange|CometColumnarExchange|FileScan|BatchScan|Filter|Project)\\b");

    private CometServer() {}

    public static void main(String[] arguments) throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.warehouse.dir", arguments[0])
                .config("spark.sql.shuffle.partitions", arguments[1])
                .config("spark.shuffle.compress", false)
                .config("spark.plugins", "org.apache.spark.CometPlugin")
                .config("spark.shuffle.manager", "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager")
                .config("spark.memory.offHeap.enabled", true)
                .config("spark.memory.offHeap.size", "8g")
                .getOrCreate();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            String[] request = line.split("\t", -1);
            spark.read().parquet(request[0]).createOrReplaceTempView("lines");
            Dataset<Row> query = spark.sql(request[1]);
            long count = query.collectAsList().get(0).getLong(0);
            String plan = query.queryExecution().executedPlan().toString().split("== Initial Plan ==", -1)[0];
            if (!plan.contains("CometHashAggregate") || NOT_NATIVE.matcher(plan).find()) {
                System.err.println("Comet left part of the plan to Spark:\n" + plan);
                System.exit(1);
            }
            answers.println(count);
        }
        System.exit(0);
    }
}
