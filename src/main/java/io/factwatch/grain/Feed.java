package io.factwatch.grain;

import java.io.Serializable;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.functions;

/** The rows of one task, handed over a few thousand at a time. */
interface Feed<T> {
    int ROWS_PER_STEP = 4_096;

    /** Gives {@code sink} up to {@link #ROWS_PER_STEP} more rows, and returns false once the input has ended. */
    boolean step(Consumer<T> sink);

    /** Turns one task's rows into blocks of bytes. */
    interface Reader<T> extends Serializable {
        Iterator<byte[]> read(Feed<T> rows);

        default Dataset<byte[]> over(Dataset<T> rows) {
            Bypass<T> bypass = new Bypass<>();
            MapPartitionsFunction<T, byte[]> task = passed -> read(bypass.around(passed));
            // Spark would move a typed filter that directly precedes mapPartitions out of its compiled loop.
            return rows.filter(bypass)
                    .where(functions.spark_partition_id().geq(0))
                    .mapPartitions(task, Encoders.BINARY());
        }
    }
}
