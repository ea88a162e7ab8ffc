package io.factwatch.delta;

import io.factwatch.common.Attempt;
import io.factwatch.common.Field;
import io.factwatch.common.Lazy;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A table of many tiny files, as streams leave them, costs far more to open than to hold. Where several passes would each
 * open them all, its rows are kept on the executors after one.
 */
final class TinyFiles {
    private static final int FEWEST_FILES = 2_000;
    private static final long MOST_ROWS_PER_FILE = 1_000;
    private static final long MOST_VALUES = 100_000_000;

    private static final long MOST_BYTES = 2L << 30;

    record Size(long files, long bytes) {}

    private final Version version;
    private final Supplier<Size> size;
    private final Lazy<Optional<Dataset<Row>>> kept = new Lazy<>(this::keep);
    private volatile boolean asked;

    TinyFiles(Version version, Supplier<Size> size) {
        this.size = size;
        this.version = version;
    }

    /** The kept rows, if keeping them pays and the engine allows it. They have no {@code _metadata} and no list of files. */
    Optional<Dataset<Row>> gather() {
        asked = true;
        return kept.get();
    }

    /** The same, but only if another pass has asked for them. */
    Optional<Dataset<Row>> gathered() {
        return asked ? kept.get() : Optional.empty();
    }

    private Optional<Dataset<Row>> keep() {
        Dataset<Row> rows = version.rows();
        long count = version.count();
        if (count < FEWEST_FILES || count * Field.all(rows.schema()).size() > MOST_VALUES) {
            return Optional.empty();
        }
        Size stored = size.get();
        return stored.files < FEWEST_FILES || count / stored.files > MOST_ROWS_PER_FILE || stored.bytes > MOST_BYTES
                ? Optional.empty()
                // A column that cannot be read must fail only the checks that read it.
                : Attempt.of(() -> rows.localCheckpoint()).value();
    }
}
