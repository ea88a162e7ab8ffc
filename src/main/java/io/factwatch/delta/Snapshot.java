package io.factwatch.delta;

import static java.util.stream.Collectors.toMap;

import io.factwatch.common.Attempt;
import io.factwatch.common.Errors;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Lazy;
import io.factwatch.common.Location;
import io.factwatch.common.SessionSettings;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table pinned at one version. Views, other formats and tables that refuse time travel are read as they stand. */
public final class Snapshot {
    private static final int MOST_COMMITS_SEARCHED = 1_000;

    private final Location location;
    private final VersionReader versions;
    private final Dataset<Row> rows;
    private final StructType schema;
    private final @Nullable Timeline timeline;
    private final boolean pinned;
    private final Supplier<Long> count;
    private final Supplier<Long> large;
    private final Version stored;
    private final @Nullable TinyFiles tinyFiles;
    private final @Nullable ChangeFinder changes;

    /** The table as it really is, if this shows it after a write that has not happened. */
    private final @Nullable Snapshot real;

    private Snapshot(
            Location location,
            VersionReader versions,
            Dataset<Row> rows,
            @Nullable Timeline timeline,
            boolean pinned,
            LocalDate today) {
        this.location = location;
        this.versions = versions;
        this.rows = rows;
        this.schema = rows.schema();
        this.timeline = timeline;
        this.pinned = pinned;
        stored = new Version(rows);
        count = stored::count;
        tinyFiles = pinned ? new TinyFiles(stored, versions::size) : null;
        large = new Lazy<>(() -> SessionSettings.largeTable(rows.sparkSession()));
        changes = pinned && timeline != null ? new ChangeFinder(location, versions, stored, timeline, today) : null;
        real = null;
    }

    private Snapshot(Snapshot real, PendingWrite write) {
        this.real = real;
        location = real.location;
        versions = real.versions;
        rows = write.after();
        schema = write.schema();
        timeline = real.timeline == null ? null : new PendingTimeline(real.timeline, write);
        pinned = real.pinned;
        RowSet removed = write.removed();
        count = new Lazy<>(() -> write.added().count() + (removed == null ? 0 : real.count() - removed.count()));
        stored = real.stored;
        tinyFiles = null;
        large = real.large;
        changes = real.changes;
    }

    /** The table as a write would leave it, with that write as its newest commit. */
    public Snapshot after(PendingWrite write) {
        return new Snapshot(this, write);
    }

    public static Snapshot open(SparkSession spark, Location table) {
        return open(spark, table, LocalDate.now(ZoneOffset.UTC));
    }

    /** New rows are looked for near {@code today} first. */
    public static Snapshot open(SparkSession spark, Location table, LocalDate today) {
        VersionReader versions = new VersionReader(spark, table);
        Timeline timeline = null;
        try {
            timeline = timeline(spark, table);
            return new Snapshot(table, versions, versions.at(timeline.version()), timeline, true, today);
        } catch (Exception noVersions) {
            // Spark's checked exceptions arrive undeclared. If the table is broken, reading it plainly says how.
            return new Snapshot(table, versions, readCurrent(spark, table), timeline, false, today);
        }
    }

    private static Timeline timeline(SparkSession spark, Location table) {
        if (!table.isPath()) {
            return new SqlTimeline(spark, table, null);
        }
        try {
            return new LogTimeline(new LogFolder(spark, table));
        } catch (Exception | LinkageError outOfReach) {
            // Spark Connect has neither a SparkContext nor Hadoop's classes.
            return new SqlTimeline(spark, table, null);
        }
    }

    /** The table as it stands. A folder without a Delta log is read as Parquet. */
    public static Dataset<Row> readCurrent(SparkSession spark, Location table) {
        try {
            Dataset<Row> rows = analyzed(
                    table.isPath() ? spark.read().format("delta").load(table.value()) : spark.table(table.sql()));
            return GeneratedPartitions.hide(rows, GeneratedPartitions.sources(rows, table));
        } catch (Exception failure) {
            String cause = Errors.describe(failure);
            if (table.isPath()
                    && cause.matches(".*(DELTA_MISSING_DELTA_TABLE|DELTA_TABLE_NOT_FOUND|is not a Delta table).*")) {
                try {
                    return analyzed(spark.read().parquet(table.value()));
                } catch (Exception notParquet) {
                    throw new FactwatchException("there is no Delta or Parquet table at " + table, failure);
                }
            }
            boolean missing =
                    cause.matches(".*(TABLE_OR_VIEW_NOT_FOUND|PATH_NOT_FOUND|PATH_DOES_NOT_EXIST|SCHEMA_NOT_FOUND).*");
            throw new FactwatchException(
                    missing ? "the table " + table + " does not exist" : "cannot read " + table + ": " + cause,
                    failure);
        }
    }

    private static Dataset<Row> analyzed(Dataset<Row> rows) {
        // Spark Connect looks at a table only when asked.
        rows.schema();
        return rows;
    }

    public Dataset<Row> rows() {
        return rows;
    }

    /** Makes one of several passes over all rows. SQL in it cannot use {@code _metadata}. */
    public <T> T inWholePass(Function<Dataset<Row>, T> pass) {
        return over(tinyFiles == null ? Optional.empty() : tinyFiles.gather(), pass);
    }

    /** The same for a pass over a part, which gains only from what another has kept. */
    public <T> T inLaterPass(Function<Dataset<Row>, T> pass) {
        return over(tinyFiles == null ? Optional.empty() : tinyFiles.gathered(), pass);
    }

    /** Kept rows are lost with an executor. */
    private <T> T over(Optional<Dataset<Row>> kept, Function<Dataset<Row>, T> pass) {
        return kept.flatMap(own -> Attempt.of(() -> pass.apply(own)).value()).orElseGet(() -> pass.apply(rows));
    }

    /** The same table at an earlier version. */
    public Dataset<Row> rowsAt(long version) {
        return versions.at(version);
    }

    public boolean isPending() {
        return real != null;
    }

    public GeneratedColumns generatedColumns() {
        return GeneratedColumns.of(rows.sparkSession(), location);
    }

    public StructType schema() {
        return schema;
    }

    /** The version that is read, which a pending write comes on top of. */
    public @Nullable Long version() {
        return real != null ? real.version() : pinned && timeline != null ? timeline.version() : null;
    }

    /** All rows. Delta answers this from its log where that is exact. */
    public long count() {
        return count.get();
    }

    /** Makes Delta work out its list of files, which the first query would otherwise wait for. The list stays on executors. */
    public static void replayLog(Dataset<Row> table) {
        InputFiles.of(table.limit(1));
    }

    /** Whether it has so many rows that sparing a read of them is worth some more queries. */
    public boolean isLarge() {
        return version() != null && isLarge(count());
    }

    /** The same for some of its rows. */
    public boolean isLarge(long someRows) {
        return someRows >= large.get();
    }

    /** Zero where the engine lists no files. */
    public long fileCount() {
        return stored.files().map(List::size).orElse(0);
    }

    /** How many files hold some of its rows, with a pending write as one more. Zero where the engine does not say. */
    public int filesBehind(Dataset<Row> someRows) {
        return InputFiles.of(someRows)
                .map(listed -> listed.size() + (real == null ? 0 : 1))
                .orElse(0);
    }

    /** Whether the files' statistics alone show that no row meets the condition. */
    public boolean rulesOut(Column condition) {
        return pinned
                && real == null
                && InputFiles.of(rows.where(condition)).filter(List::isEmpty).isPresent()
                && fileCount() > 0;
    }

    /**
     * For rows that are judged from stored figures, without being read.
     *
     * @throws FactwatchException if a data file that may hold such rows is missing
     */
    public void requireReadable(Column rowsOfJudgedDays) {
        Timeline own = real == null ? timeline : real.timeline;
        if (!(pinned && own instanceof LogTimeline log && log.showsAllFiles(DataFiles.MOST_STATUS_CALLS))) {
            DataFiles.require(rows.where(rowsOfJudgedDays), location, pinned && own instanceof LogTimeline);
        }
    }

    public boolean hasHistory() {
        return timeline != null;
    }

    /** Null where no version is pinned. */
    public @Nullable Bookmark bookmark() {
        return !pinned || timeline == null
                ? null
                : timeline.commit(timeline.version())
                        .map(commit -> new Bookmark(commit.version(), commit.identity(), columnTypes()))
                        .orElse(null);
    }

    /** Whether this is a later state of the table that the bookmark was taken on, as far as the log can tell. */
    public boolean follows(Bookmark earlier) {
        return pinned
                && timeline != null
                && earlier.version() <= timeline.version()
                && timeline.commit(earlier.version())
                        .filter(commit -> commit.identity().equals(earlier.commit()))
                        .isPresent();
    }

    /** Whether this may be a later state of that table: it follows the bookmark, or the log has expired since. */
    public boolean reaches(Bookmark earlier) {
        return follows(earlier)
                || (timeline != null
                        && earlier.version() < timeline.version()
                        && timeline.commit(earlier.version()).isEmpty());
    }

    /** What changed since the bookmark, with bounds on those of {@code fields} that Delta keeps statistics for. */
    public Changes changesSince(@Nullable Bookmark earlier, List<Field> fields) {
        ChangeFinder finder = changes;
        if (finder == null || timeline == null) {
            return new Changes.Unknown("the table has no versions that can be compared");
        }
        if (earlier == null) {
            return new Changes.Unknown("no earlier version is recorded");
        }
        if (!follows(earlier)) {
            return new Changes.Unknown("the log no longer holds the recorded version " + earlier.version()
                    + ": it expired or the table was re-created");
        }
        if (!columnTypes().entrySet().containsAll(earlier.columns().entrySet())) {
            return new Changes.Unknown("a column was dropped, renamed or retyped");
        }
        if (earlier.version() == timeline.version()) {
            return Changes.Known.none(earlier.version());
        }
        try {
            List<Field> bounded = Bounds.supported(fields);
            Supplier<Changes> committed = () -> finder.after(earlier.version(), bounded);
            return timeline instanceof PendingTimeline pending
                    ? pending.changesAfter(earlier.version(), bounded, committed)
                    : committed.get();
        } catch (Exception failure) {
            return new Changes.Unknown(
                    "the changes since version " + earlier.version() + " cannot be read: " + Errors.describe(failure));
        }
    }

    /** The newest commits after {@code afterVersion} that wrote rows, oldest first. One that only deletes is no load. */
    public List<Commit> loads(long afterVersion, int most) {
        return newest(afterVersion, most, Commit::wroteRows);
    }

    /** The newest commits after {@code afterVersion} that changed data in any way, oldest first. */
    public List<Commit> rewrites(long afterVersion, int most) {
        return newest(afterVersion, most, Commit::changedData);
    }

    private List<Commit> newest(long afterVersion, int most, Predicate<Commit> wanted) {
        Deque<Commit> found = new ArrayDeque<>();
        if (timeline != null) {
            long oldest = Math.max(afterVersion + 1, timeline.version() - MOST_COMMITS_SEARCHED);
            for (long version = timeline.version(); version >= oldest && found.size() < most; version--) {
                Optional<Commit> commit = timeline.commit(version);
                if (commit.isEmpty()) {
                    break;
                }
                commit.filter(wanted).ifPresent(found::addFirst);
            }
        }
        return List.copyOf(found);
    }

    private Map<String, String> columnTypes() {
        return Arrays.stream(schema.fields())
                .collect(toMap(
                        StructField::name,
                        field -> field.dataType().catalogString(),
                        (first, second) -> first,
                        TreeMap::new));
    }
}
