package io.factwatch.testing;

import com.holdenkarau.spark.testing.JavaDataFrameSuiteBase;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** spark-testing-base's DataFrame assertions, on the shared session. */
public final class Frames extends JavaDataFrameSuiteBase {
    @Override
    public SparkSession spark() {
        return Lab.spark();
    }

    /** The same schema, and the same rows in the same order. */
    public void assertSame(Dataset<Row> expected, Dataset<Row> actual) {
        assertDataFrameEquals(expected, actual, assertDataFrameEquals$default$3());
    }
}
