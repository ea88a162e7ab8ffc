package io.factwatch.delta;

import io.factwatch.common.Attempt;
import io.factwatch.common.Field;
import io.factwatch.common.Lazy;
import io.factwatch.common.Location;
import io.factwatch.common.SessionSettings;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/**
 * Finds what changed up to a pinned version, in the cheapest of three ways: from the statistics in the log, from the
 * change data feed, or by reading the new files.
 */
final class ChangeFinder {
    /** A row of the feed costs about as much as this many of the table. */
    private static final int FEED_ROW_COST = 8;

    private static final int NARROW_DAYS = 8;

    private final SparkSession spark;
    private final Location table;
    private final VersionReader versions;
    private final Version pinned;
    private final Timeline timeline;
    private final LocalDate today;
    private final Lazy<Optional<LogTimeline>> log;
    private final Lazy<SqlTimeline> history;
    private final Lazy<Long> large;

    ChangeFinder(Location table, VersionReader versions, Version pinned, Timeline timeline, LocalDate today) {
        this.today = today;
        this.table = table;
        this.versions = versions;
        this.pinned = pinned;
        this.timeline = timeline;
        spark = pinned.rows().sparkSession();
        log = new Lazy<>(() -> timeline instanceof LogTimeline own ? Optional.of(own) : logBehindName());
        history = new Lazy<>(
                () -> timeline instanceof SqlTimeline own ? own : new SqlTimeline(spark, table, timeline.version()));
        large = new Lazy<>(() -> SessionSettings.largeTable(spark));
    }

    /** The catalog's history says what the table is, so a folder counts only if it ends with the same commit. */
    private Optional<LogTimeline> logBehindName() {
        long version = timeline.version();
        try {
            return table.isPath() || !SessionSettings.readsLog(spark)
                    ? Optional.empty()
                    : LogFolder.behind(spark, table)
                            .map(LogTimeline::new)
                            .filter(own -> own.version() == version
                                    && own.commit(version)
                                            .map(Commit::operation)
                                            .equals(timeline.commit(version).map(Commit::operation)));
        } catch (Exception | LinkageError outOfReach) {
            // Spark Connect has neither a SparkContext nor Hadoop's classes, and a catalog may keep its folders to
            // itself.
            return Optional.empty();
        }
    }

    Changes after(long since, List<Field> fields) {
        Supplier<Changes> fromFiles = () -> history.get().changesAfter(since, new AddedFiles(this::at, fields, today));
        Changes logged =
                log.get().flatMap(own -> own.changesAfter(since, fields)).orElse(null);
        if (logged == null) {
            return fromFeed(since, fields, pinned::count)
                    .map(Changes.class::cast)
                    .orElseGet(fromFiles);
        }
        if (!(logged instanceof Changes.Known known)) {
            return logged;
        }
        boolean blurred = fields.stream()
                .filter(field -> field.kind().isTemporal())
                .limit(1)
                .anyMatch(field -> known.added().hasBoxLongerThan(NARROW_DAYS, field));
        // What would be read again, going by the log alone.
        long reread = blurred ? pinned.count() : known.removed().rows();
        if (reread == 0 || reread < large.get()) {
            return known;
        }
        return fromFeed(since, fields, () -> reread)
                // A few late rows in a file make its statistics cover all days in between.
                .or(() -> blurred
                                && 2 * known.removed().rows() < reread
                                && Attempt.of(fromFiles).value().orElse(null) instanceof Changes.Known exact
                        ? Optional.of(new Changes.Known(since, exact.added(), known.removed(), known.newFiles()))
                        : Optional.empty())
                .orElse(known);
    }

    private Version at(long version) {
        return version == timeline.version() ? pinned : new Version(versions.at(version));
    }

    /** {@code otherwise} is how many rows may have to be read without it. */
    private Optional<Changes.Known> fromFeed(long since, List<Field> fields, LongSupplier otherwise) {
        Optional<RowCounts> counts = Optional.of(RowCounts.NONE);
        for (long version = since + 1; version <= timeline.version() && counts.isPresent(); version++) {
            Optional<RowCounts> own = timeline.commit(version).flatMap(commit -> timeline.rowCounts(commit.version()));
            counts = own.map(counts.get()::plus);
        }
        return counts.filter(rows -> rows.total() > 0
                        && versions.hasFeed()
                        && (rows.total() < large.get()
                                || rows.total() * FEED_ROW_COST < otherwise.getAsLong()
                                || large.get() == 0))
                .flatMap(rows -> ChangeFeed.read(
                        () -> versions.feed(since, timeline.version()),
                        pinned.rows().schema(),
                        since,
                        rows,
                        fields));
    }
}
