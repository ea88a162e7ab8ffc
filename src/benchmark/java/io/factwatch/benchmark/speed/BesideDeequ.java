package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.Stopwatch.REPETITIONS;
import static io.factwatch.benchmark.speed.Stopwatch.print;
import static io.factwatch.benchmark.speed.Stopwatch.requireSame;

import io.factwatch.benchmark.speed.Deequ.Work;
import io.factwatch.job.Factwatch;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** The work of the parts base and duplicates, beside Deequ. Deequ takes minutes, so it is timed once. */
record BesideDeequ(SparkSession spark, Path folder) {
    private static final String PEER = "Deequ on Spark 3.5, once,";

    void compare(Path jdk) {
        try (Deequ deequ = new Deequ(jdk)) {
            OrderLines warmUp = create("deequ-warm-up", OrderLines.ROWS_PER_DAY / 10, 10);
            for (Work work : Work.values()) {
                deequ.uniqueRows(work, warmUp, OrderLines.ASCENDING);
            }
            OrderLines table = create("deequ", OrderLines.ROWS_PER_DAY, LargeTables.DAYS - REPETITIONS);
            scan(deequ, table, "key of two integers", OrderLines.ASCENDING);
            scan(deequ, table, "32-character random key", OrderLines.RANDOM);
            scan(deequ, table, "wrong grain, 75% surplus", List.of("order_id"));
            scan(deequ, table, "one key on half the rows", List.of("customer_id"));
            runs(deequ, table, "key of two integers", OrderLines.ASCENDING);
            runs(deequ, table, "32-character random key", OrderLines.RANDOM);
            table.addDuplicates();
            scan(deequ, table, "a duplicate every second day", OrderLines.ASCENDING);
        }
    }

    private OrderLines create(String name, int rowsPerDay, int days) {
        return new OrderLines(spark, folder.resolve(name), OrderLines.Shape.PARTITIONED, rowsPerDay, days, true);
    }

    private void scan(Deequ deequ, OrderLines table, String name, List<String> key) {
        Stopwatch ours = new Stopwatch();
        long duplicatedKeys = 0;
        for (int repetition = 0; repetition < REPETITIONS; repetition++) {
            duplicatedKeys = PlainSql.Answer.duplicates(
                    ours.time(() -> table.monitor("scans", key, "").scan()), "t");
        }
        Stopwatch theirs = new Stopwatch();
        long uniqueRows = theirs.time(() -> deequ.uniqueRows(Work.UNIQUENESS, table, key));
        // Deequ counts rows and Factwatch keys, so they can agree only on whether any key repeats.
        requireSame(duplicatedKeys == 0, uniqueRows == table.rows().count());
        print("`scan`, " + name, ours, PEER, theirs.median(), "");
    }

    private void runs(Deequ deequ, OrderLines table, String name, List<String> key) {
        Stopwatch first = new Stopwatch();
        for (int repetition = 0; repetition < REPETITIONS; repetition++) {
            Factwatch fresh = table.monitor("runs-" + key.getFirst() + repetition, key, "");
            requireSame(PlainSql.Answer.duplicates(first.time(fresh::run), "t"), 0L);
        }
        print("first `run`, " + name, first, PEER, clean(deequ, Work.FIRST_RUN, table, key), "");

        // Each of the stores above takes the same load.
        table.loadDay();
        Stopwatch next = new Stopwatch();
        for (int repetition = 0; repetition < REPETITIONS; repetition++) {
            Factwatch started = table.monitor("runs-" + key.getFirst() + repetition, key, "");
            requireSame(PlainSql.Answer.duplicates(next.time(started::run), "t"), 0L);
        }
        print("`run` after a load, " + name, next, PEER, clean(deequ, Work.NEXT_RUN, table, key), "");
    }

    /** The seconds that Deequ takes to find every row unique. */
    private static double clean(Deequ deequ, Work work, OrderLines table, List<String> key) {
        Stopwatch theirs = new Stopwatch();
        requireSame(table.rows().count(), theirs.time(() -> deequ.uniqueRows(work, table, key)));
        return theirs.median();
    }
}
