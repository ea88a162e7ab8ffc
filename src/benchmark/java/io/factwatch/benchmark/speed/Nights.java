package io.factwatch.benchmark.speed;

import static io.factwatch.benchmark.speed.Stopwatch.REPETITIONS;
import static io.factwatch.benchmark.speed.Stopwatch.requireSame;

import io.factwatch.job.RunSummary;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** Loads a table by name night after night, and times a run for each of its keys beside plain SQL. */
final class Nights {
    private final OrderLines table;
    private final SparkSession spark;
    private final Supplier<Stopwatch> cold;

    /** The times of one key after one kind of load. */
    final class Series {
        final List<String> key;
        final Stopwatch run = cold.get();
        private final Stopwatch groupBy = cold.get();
        private final Stopwatch rest = new Stopwatch();
        private final PlainSql sql;

        private Series(List<String> key) {
            this.key = key;
            sql = new PlainSql(spark, table, key);
        }

        private void night(String load, boolean withPeer) {
            RunSummary ours = run.time(() -> runWith("runs", key));
            long duplicates = withPeer ? groupBy.time(sql::duplicatedKeys) : 0;
            Supplier<PlainSql.Answer> theirs = () -> sql.rest(duplicates, false);
            requireSame(PlainSql.Answer.of(ours, "t"), withPeer ? rest.time(theirs) : theirs.get());
            sql.requireSameDays(ours);
            System.err.println(table.lastDay() + ", " + load + ", " + table.describe(key) + ": " + run.last()
                    + (withPeer ? "; GROUP BY " + groupBy.last() + " and the rest " + rest.last() : ""));
        }

        /** Runs from nothing, on the table as the last night left it. */
        void compareFirstRun() {
            Stopwatch first = cold.get();
            Stopwatch history = new Stopwatch();
            PlainSql.Answer theirs = history.timePeer(() -> sql.rest(0, true));
            for (int repetition = 0; repetition < REPETITIONS; repetition++) {
                String store = "first" + repetition;
                requireSame(PlainSql.Answer.of(first.time(() -> runWith(store, key)), "t"), theirs);
            }
            Stopwatch.print(
                    "first `run` by name, " + table.describe(key),
                    first,
                    "plain SQL",
                    groupBy.median() + history.median(),
                    "");
        }
    }

    /** {@code cold} gives stopwatches that make the engine forget the tables that it has opened. */
    Nights(SparkSession spark, OrderLines table, Supplier<Stopwatch> cold) {
        this.spark = spark;
        this.table = table;
        this.cold = cold;
        catchUp();
    }

    /** Runs without being timed. */
    void catchUp() {
        OrderLines.NAMED_KEYS.forEach(key -> requireSame(PlainSql.Answer.duplicates(runWith("runs", key), "t"), 0L));
    }

    private RunSummary runWith(String store, List<String> key) {
        return table.monitor(store + "-" + key.getFirst(), key, "").run();
    }

    /** A night for each load. On those that are not {@code withPeer}, GROUP BY is left out, since no key repeats. */
    List<Series> measure(String name, List<Runnable> loads, IntPredicate withPeer) {
        List<Series> all = OrderLines.NAMED_KEYS.stream().map(Series::new).toList();
        for (int night = 0; night < loads.size(); night++) {
            loads.get(night).run();
            for (Series series : all) {
                series.night(name, withPeer.test(night));
            }
        }
        return all;
    }

    /** Prints a row for each key. */
    List<Series> compare(String name, Runnable load) {
        List<Series> all = measure(name, Collections.nCopies(REPETITIONS, load), Stopwatch::isPeerNight);
        for (Series series : all) {
            Stopwatch.print(
                    "`run` by name after " + name + ", " + table.describe(series.key),
                    series.run,
                    "plain SQL",
                    series.groupBy.median() + series.rest.median(),
                    "");
        }
        return all;
    }
}
