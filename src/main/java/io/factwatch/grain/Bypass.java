package io.factwatch.grain;

import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.spark.api.java.function.FilterFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows out of Spark's compiled scan loop, which saves most of what {@code mapPartitions} costs for each row.
 *
 * <p>As a filter, it drops a row only by handing it to the sink that waits on this very object and thread. An engine
 * that runs the filter apart from the reader finds no sink, so every row takes the usual way and none can be lost.
 */
final class Bypass<T> implements FilterFunction<T> {
    private static final long serialVersionUID = 1;

    private transient @Nullable Step<T> waiting;

    private static final class Step<T> {
        private final Thread thread = Thread.currentThread();
        private final Consumer<T> sink;
        private int room = Feed.ROWS_PER_STEP;

        Step(Consumer<T> sink) {
            this.sink = sink;
        }

        void take(T row) {
            room--;
            sink.accept(row);
        }
    }

    @Override
    public boolean call(T row) {
        Step<T> step = waiting;
        // The last row of a step passes, which returns control to the reader.
        if (step == null || step.room == 1 || !step.thread.equals(Thread.currentThread())) {
            return true;
        }
        step.take(row);
        return false;
    }

    /** All the rows that reach this filter, given those that pass it. */
    Feed<T> around(Iterator<T> passed) {
        return sink -> {
            Step<T> step = new Step<>(sink);
            waiting = step;
            while (step.room > 0 && passed.hasNext()) {
                step.take(passed.next());
            }
            waiting = null;
            return step.room == 0;
        };
    }
}
