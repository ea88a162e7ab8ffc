package io.factwatch.delta;

import static org.apache.spark.sql.functions.col;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;

/** Tells rows by the file that they lie in. Such a condition skips no files, so one on values has to go with it. */
final class FileNames {
    static final int MOST_FILES = 4_000;

    private FileNames() {}

    /** True of every row in these files. Empty if they are too many, or if a name might not be matched. */
    static Optional<Column> among(Dataset<Row> rows, Collection<String> paths) {
        List<String> names = paths.stream()
                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                .distinct()
                .toList();
        // A name that needs escaping may be spelt differently in _metadata, and then match no row.
        return paths.size() > MOST_FILES || !names.stream().allMatch(name -> name.matches("[\\w.-]+"))
                ? Optional.empty()
                : Optional.of(metadata(rows, "file_name").isin(names.toArray()));
    }

    /** Slower than a list from the log, since it opens every file, but open to any engine. */
    static Dataset<String> pathsOf(Dataset<Row> rows) {
        return rows.select(metadata(rows, "file_path")).distinct().as(Encoders.STRING());
    }

    /** Where a data column has the name, Spark puts more underscores before that of the file's metadata. */
    private static Column metadata(Dataset<Row> rows, String field) {
        String name = "_metadata";
        while (Arrays.stream(rows.columns()).anyMatch(name::equalsIgnoreCase)) {
            name = "_" + name;
        }
        return col(name + "." + field);
    }
}
