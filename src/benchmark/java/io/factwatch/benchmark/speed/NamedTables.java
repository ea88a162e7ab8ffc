package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.LargeTables.DAYS;
import static io.factwatch.benchmark.speed.Stopwatch.REPETITIONS;

import io.factwatch.benchmark.speed.LineValues.Keys;
import io.factwatch.benchmark.speed.OrderLines.Shape;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Runs as on Databricks: tables and stores by name, with deletion vectors, loaded in the usual ways. */
final class NamedTables {
    static final LineValues VALUES = new LineValues(Keys.TEXT_AND_NUMBER, OrderLines.ROWS_PER_DAY);
    private static final String RECENT = "a MERGE into recent days";
    private static final String SCATTERED = "a MERGE into every day";

    private final SparkSession spark;
    private final Path folder;
    private @Nullable OrderLines shared;
    private boolean warm;

    NamedTables(SparkSession spark, Path folder) {
        this.spark = spark;
        this.folder = folder;
    }

    /** A small table that gives the JIT each side's code before anything is timed. */
    static OrderLines forWarmUp(SparkSession spark, Path folder) {
        return OrderLines.named(
                spark,
                folder,
                Shape.PARTITIONED,
                new LineValues(Keys.TEXT_AND_NUMBER, OrderLines.ROWS_PER_DAY / 10),
                10);
    }

    private void warmUp() {
        if (!warm) {
            OrderLines table = forWarmUp(spark, folder.resolve("named_warm_up"));
            nights(table)
                    .measure("warm-up", List.of(table::loadDay, table::mergeRecent, table::mergeScattered), _ -> true);
            warm = true;
        }
    }

    private OrderLines create(String name, Shape shape, LineValues values, int days) {
        return OrderLines.named(spark, folder.resolve(name), shape, values, days - REPETITIONS);
    }

    private Nights nights(OrderLines table) {
        return new Nights(spark, table, Stopwatch::cold);
    }

    /** The table that several parts share. Each may load more days, and leaves it with no row deleted and no feed. */
    OrderLines table() {
        if (shared == null) {
            shared = create("named", Shape.PARTITIONED, VALUES, DAYS);
        }
        return shared;
    }

    void partitioned() {
        warmUp();
        OrderLines table = table();
        Nights nights = nights(table);
        nights.compare("an append", table::loadDay).forEach(Nights.Series::compareFirstRun);
        nights.compare(RECENT, table::mergeRecent);
        nights.compare(SCATTERED, table::mergeScattered);
        table.startFeed();
        nights.catchUp();
        nights.compare(SCATTERED + ", with a change data feed", table::mergeScattered);
        nights.compare("CREATE OR REPLACE", table::rebuild);
    }

    void unpartitioned() {
        warmUp();
        OrderLines table = create("unpartitioned", Shape.UNPARTITIONED, VALUES, DAYS);
        Nights nights = nights(table);
        nights.compare("an append, unpartitioned", table::loadDay);
        nights.compare(RECENT + ", unpartitioned", table::mergeRecent);
        nights.compare(SCATTERED + ", unpartitioned", table::mergeScattered);
    }

    void tenfold() {
        warmUp();
        LineValues lean = new LineValues(Keys.LEAN, OrderLines.ROWS_PER_DAY);
        OrderLines small = create("usual", Shape.PARTITIONED, lean, DAYS);
        OrderLines large = create("tenfold", Shape.PARTITIONED, lean, 10 * DAYS);
        List<Nights.Series> usual = appends(small);
        List<Nights.Series> tenfold = appends(large);
        for (int index = 0; index < usual.size(); index++) {
            Stopwatch ours = tenfold.get(index).run;
            Stopwatch other = usual.get(index).run;
            Stopwatch.print(
                    "`run` by name with ten times the history, " + large.describe(usual.get(index).key),
                    ours,
                    "itself on 60 million",
                    other.median(),
                    LargeTables.slower(ours, other));
        }
    }

    private List<Nights.Series> appends(OrderLines table) {
        return nights(table)
                .measure("an append to " + table.sql(), Collections.nCopies(REPETITIONS, table::loadDay), _ -> false);
    }
}
