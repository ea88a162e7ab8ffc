package io.factwatch.delta;

import static org.apache.spark.sql.functions.date_from_unix_date;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Field;
import io.factwatch.common.Parallel;
import io.factwatch.common.ValueKind;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Finds the bounds of the files that one version has and an earlier one lacks, without access to their statistics.
 *
 * @param today near which most new rows are expected to lie
 */
record AddedFiles(LongFunction<Version> versions, List<Field> wanted, LocalDate today) {

    private static final List<Integer> DAYS_BACK = List.of(1, 4, 11, 46);

    /** Returns the files' paths, or more than {@link FileNames#MOST_FILES} of them. */
    Set<String> addTo(Region region, long from, long to) {
        Version before = versions.apply(from);
        Version after = versions.apply(to);
        Parallel.headStart(before::files);
        // The engine may refuse to list files, or list none, which must not read as "nothing new".
        Set<String> paths = new HashSet<>(after.files().orElse(List.of()));
        boolean listed = before.files().isPresent() && !paths.isEmpty();
        if (listed) {
            before.files().orElseThrow().forEach(paths::remove);
        } else {
            paths.clear();
            paths.addAll(FileNames.pathsOf(after.rows())
                    .except(FileNames.pathsOf(before.rows()))
                    .limit(FileNames.MOST_FILES + 1)
                    .collectAsList());
        }
        if (!paths.isEmpty()) {
            region.addAsFiles(paths.size(), boxes(after.rows(), paths, listed));
        }
        return paths;
    }

    private List<Region.Box> boxes(Dataset<Row> rows, Set<String> paths, boolean listed) {
        List<Field> fields =
                wanted.stream().filter(Field.all(rows.schema())::contains).toList();
        Dataset<Row> added = FileNames.among(rows, paths).map(rows::where).orElse(null);
        if (fields.isEmpty() || added == null) {
            return List.of(Region.Box.unbounded(paths.size()));
        }
        Optional<Column> recent = listed ? narrowing(rows, paths, fields) : Optional.empty();
        // Where every file is read, text costs more than its bounds are likely to save.
        boolean withText = recent.isPresent() || fields.stream().allMatch(field -> field.kind() == ValueKind.STRING);
        return RowBounds.byDay(
                added.where(recent.orElse(lit(true))),
                fields.stream()
                        .filter(field -> withText || field.kind() != ValueKind.STRING || field.equals(fields.get(0)))
                        .toList());
    }

    /**
     * A filter on file names skips no files, so this looks for one on values that does. If Delta prunes every new file
     * for "before the cut", all their rows lie at or after it.
     */
    private Optional<Column> narrowing(Dataset<Row> rows, Set<String> paths, List<Field> fields) {
        Field field = fields.stream()
                .filter(each -> each.kind().isTemporal())
                .findFirst()
                .orElse(null);
        for (int days : field == null ? List.<Integer>of() : DAYS_BACK) {
            Column time = Objects.requireNonNull(field).column();
            Column cut =
                    date_from_unix_date(lit((int) today.toEpochDay() - days)).cast(field.type());
            if (InputFiles.of(rows.where(time.lt(cut).or(time.isNull())))
                    .filter(earlier -> earlier.stream().noneMatch(paths::contains))
                    .isPresent()) {
                return Optional.of(time.geq(cut));
            }
        }
        return Optional.empty();
    }
}
