package io.factwatch.testing;

import com.holdenkarau.spark.testing.JavaDataFrameSuiteBase;
import org.apache.spark.sql.SparkSession;

/** spark-testing-base's DataFrame assertions, on the shared session. Those that depend on row order need Hive. */
public final class Frames extends JavaDataFrameSuiteBase {
    @Override
    public SparkSession spark() {
        return Lab.spark();
    }
}
