package io.factwatch.grain;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.functions;

/** A step that Spark's optimizer moves nothing across. */
final class Fence {
    private Fence() {}

    /** The same rows, behind a filter that keeps them all and that Spark takes for nondeterministic. */
    static <T> Dataset<T> after(Dataset<T> rows) {
        return rows.where(functions.spark_partition_id().geq(0));
    }
}
