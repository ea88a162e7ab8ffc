package io.factwatch.check;

import static org.apache.spark.sql.functions.lit;

import io.factwatch.baseline.Context;
import io.factwatch.baseline.QuietDays;
import io.factwatch.delta.Bookmark;
import io.factwatch.grain.Key;
import io.factwatch.grain.Proof;
import io.factwatch.grain.Suspects;
import io.factwatch.measure.DistinctKeys;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Everything that one check may ask while it is judged. */
public interface Evidence extends Target {
    Instant now();

    Days days();

    History history();

    /** Whether the shared scan could take these measures, which the check itself did not ask for. */
    boolean isMeasured(List<Measure> measures);

    /** Whether the shared scan has measured every row by day, so that a total is the sum of its days. */
    boolean hasAllDays();

    /** Whether the results of earlier days are missing for a figure made of these measures. */
    boolean lacksResults(List<Measure> measures);

    /** What is known about one series: quiet days, earlier failures and what was accepted. */
    Context context(@Nullable String column, @Nullable String segment, int comparisons);

    QuietDays quietDays();

    /** What the check kept with {@link #remember} in its previous run. */
    <T> Optional<T> recall(Class<T> type);

    void remember(Object memory);

    /**
     * Says what accepting the current failure would settle. It comes back through {@link #accepted}.
     *
     * @param complete false if the state is too large to be held, so that the failure cannot be accepted
     */
    void offer(Object state, boolean complete);

    /** The newest acceptance of an offered state, if it has not expired. */
    <T> Optional<Accepted<T>> accepted(Class<T> type);

    /** An acceptance and the state that it settled. */
    record Accepted<T>(String id, String note, T state) {}

    /** The duplicates of a key among the rows that meet {@code where}, at the least cost that is still exact. */
    Proof prove(Key key, @Nullable String where);

    /** Names duplicates whose cause is looked for once a failure on them is stored. */
    void suspect(Suspects duplicated);

    /** Counts the distinct keys of the windows that end on these days exactly. */
    void countDistinct(DistinctKeys counts, Key key, Set<LocalDate> lastDays);

    /** The condition that the user narrowed the run to. */
    Optional<String> narrowedTo();

    /** At least the rows that were added after the bookmark; all rows without one. */
    Dataset<Row> rowsAddedSince(@Nullable Bookmark bookmark);

    /** Runs a query whose result is small. */
    List<Row> collect(Dataset<Row> query);

    /** Counts the table's rows that meet a condition. */
    default long count(Column condition) {
        return collect(table().rows().where(condition).agg(functions.count(lit(1))))
                .get(0)
                .getLong(0);
    }

    /** The table's rows, from the shared scan or from metadata. */
    default long rowCount() {
        return hasAllDays() ? (long) history().rows().total() : table().count();
    }
}
