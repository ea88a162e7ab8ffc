package io.factwatch.benchmark.speed;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The seconds that repetitions of one piece of work took. */
final class Stopwatch {
    static final int REPETITIONS = Integer.getInteger("nights", 3);

    /** On how many of a row's nights a costly peer is timed. */
    static final int PEER_RUNS = Math.clamp(Integer.getInteger("peer-runs", REPETITIONS), 1, REPETITIONS);

    private final List<Double> seconds = new ArrayList<>();
    private final Runnable before;

    Stopwatch() {
        this(() -> {});
    }

    /** {@code before} is run ahead of each repetition, and is not timed. */
    Stopwatch(Runnable before) {
        this.before = before;
    }

    /** The work pays for opening its tables, as a new process would. */
    static Stopwatch cold() {
        return new Stopwatch(org.apache.spark.sql.delta.DeltaLog::clearCache);
    }

    static boolean isPeerNight(int night) {
        return night >= REPETITIONS - PEER_RUNS;
    }

    /** Times a costly peer on a table that does not change, and gives its last answer. */
    <T> T timePeer(Supplier<T> work) {
        for (int repetition = 1; repetition < PEER_RUNS; repetition++) {
            time(work);
        }
        return time(work);
    }

    <T> T time(Supplier<T> work) {
        before.run();
        System.gc();
        long start = System.nanoTime();
        T result = work.get();
        seconds.add((System.nanoTime() - start) / 1e9);
        return result;
    }

    double median() {
        List<Double> sorted = seconds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The latest repetition. */
    String last() {
        return String.format(Locale.ROOT, "%.1f s", seconds.getLast());
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.1f s", median()) + (seconds.size() == 1 ? " (once)" : "");
    }

    static void print(String work, Stopwatch ours, String peer, double peerSeconds, String more) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %s %.1f s | %.2fx | %s |%n",
                work,
                ours,
                peer,
                peerSeconds,
                peerSeconds / ours.median(),
                more);
    }

    static void requireSame(Object ours, Object theirs) {
        if (!ours.equals(theirs)) {
            throw new IllegalStateException("Factwatch says " + ours + " and the peer " + theirs);
        }
    }
}
