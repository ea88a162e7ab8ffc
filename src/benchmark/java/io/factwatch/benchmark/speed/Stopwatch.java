package io.factwatch.benchmark.speed;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The seconds that repetitions of one piece of work took. */
final class Stopwatch {
    static final int REPETITIONS = 3;

    private final List<Double> seconds = new ArrayList<>();

    <T> T time(Supplier<T> work) {
        System.gc();
        long start = System.nanoTime();
        T result = work.get();
        seconds.add((System.nanoTime() - start) / 1e9);
        return result;
    }

    double median() {
        return seconds.stream().sorted().toList().get(seconds.size() / 2);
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
