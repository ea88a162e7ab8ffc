package io.factwatch.delta;

import io.factwatch.common.Field;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** What happened to a table's rows since a recorded version. */
public sealed interface Changes {

    /** Anything may have changed, so the whole table has to be read. */
    record Unknown(String reason) implements Changes {}

    /**
     * Every row that is new or altered lies in {@code added}, and every row that went lay in {@code removed}.
     *
     * @param mergedOn columns on which no such row agrees with one that stayed as it was; empty if none are known
     * @param feed those rows themselves, where they are known
     * @param newFiles files in which every new or altered row lies, where they are known
     */
    record Known(
            long sinceVersion,
            Region added,
            Region removed,
            List<Field> mergedOn,
            @Nullable ChangeFeed feed,
            @Nullable Set<String> newFiles)
            implements Changes {
        Known(long sinceVersion, Region added, Region removed, @Nullable Set<String> newFiles) {
            this(sinceVersion, added, removed, List.of(), null, newFiles);
        }

        /** Some of the pinned table's rows, with every new or altered one among them. */
        public Dataset<Row> addedAmong(Dataset<Row> table) {
            Dataset<Row> region = table.where(added.condition());
            return newFiles == null
                    ? region
                    : FileNames.among(table, newFiles).map(region::where).orElse(region);
        }

        static Known none(long sinceVersion) {
            return new Known(sinceVersion, new Region(), new Region(), null);
        }

        /** Whether a new row can share this key only with another new row. */
        public boolean keepsApart(List<Field> key) {
            return !mergedOn.isEmpty() && key.containsAll(mergedOn);
        }

        /** Whether the new rows still lie in the very files that {@code added} was made from, and no row went. */
        public boolean onlyAddedFiles() {
            return newFiles != null && newFiles.size() == added.files() && removed.isEmpty();
        }

        public boolean isEmpty() {
            return added.isEmpty() && removed.isEmpty();
        }
    }
}
