package io.factwatch.delta;

import io.factwatch.common.Lazy;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The rows of one version of a table, and what is asked about them once at most. */
final class Version {
    private final Dataset<Row> rows;
    private final Lazy<Long> count;
    private final Lazy<Optional<List<String>>> files;

    Version(Dataset<Row> rows) {
        this.rows = rows;
        count = new Lazy<>(rows::count);
        files = new Lazy<>(() -> InputFiles.of(rows));
    }

    Dataset<Row> rows() {
        return rows;
    }

    long count() {
        return count.get();
    }

    /** Empty where the engine will not say. */
    Optional<List<String>> files() {
        return files.get();
    }
}
