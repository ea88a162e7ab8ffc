package io.factwatch.grain;

import io.factwatch.common.Lazy;
import io.factwatch.common.Words;
import io.factwatch.delta.ChangeFeed;
import io.factwatch.delta.Changes;
import io.factwatch.delta.Region;
import io.factwatch.delta.Snapshot;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Finds at least the duplicates that added rows have brought, in the way that is likely to cost least. */
final class NewKeys {
    private static final String IN_RANGE = " and the older rows within their key range";

    /** New rows in no more files than this are not worth asking whether they lie all over the table. */
    private static final int FEW_FILES = 8;

    /**
     * Duplicates, and the index that covers the new rows too.
     *
     * @param read what was read besides those rows, as the rest of a sentence
     */
    record Outcome(Duplicates found, String read, @Nullable KeyIndex index) {}

    private final Snapshot table;
    private final Key key;
    private final DuplicateFinder finder;
    private final Changes.Known changes;
    private final Region added;
    private final Dataset<Row> rows;

    /** Some of the table's rows, with all new ones among them. */
    private final Dataset<Row> region;

    /** The same with as few older rows as can be had. From a feed, it may hold rows that have gone again. */
    private final Dataset<Row> slice;

    private final boolean fromFeed;

    private final Lazy<Boolean> widespread = new Lazy<>(this::isWidespread);

    NewKeys(Snapshot table, Key key, @Nullable Column filter, DuplicateFinder finder, Changes.Known changes) {
        this.table = table;
        this.key = key;
        this.finder = finder;
        this.changes = changes;
        added = changes.added();
        rows = filter == null ? table.rows() : table.rows().where(filter);
        region = rows.where(added.condition());
        ChangeFeed feed = changes.feed();
        // A filter may fail on a row of the feed that has been corrected since.
        fromFeed = feed != null && filter == null;
        slice = feed != null && fromFeed ? feed.gained() : changes.addedAmong(rows);
    }

    Outcome amongThemselves() {
        return new Outcome(finder.among(region, added.rows()), "", null);
    }

    Outcome amongAll(@Nullable Indexer indexer, @Nullable KeyIndex stored) {
        KeyIndex index = indexer == null
                ? null
                : indexer.usable(stored, table, !changes.removed().isEmpty()).orElse(null);
        if (indexer != null && index != null) {
            indexer.storage().prepare();
            return throughIndex(indexer, index).orElseGet(() -> inEveryFile(rows, table.count()));
        }
        // Every copy of a new key lies within the new rows' bounds on the key's columns.
        Dataset<Row> near = rows.where(added.conditionOn(key.fields()));
        int files = table.filesBehind(near);
        if (files > FEW_FILES && widespread.get()) {
            return inEveryFile(rows, table.count());
        }
        long expected = added.rows() * Math.max(1, files / added.files())
                + changes.removed().rows();
        if (files > 0 && files <= added.files() && changes.onlyAddedFiles()) {
            boolean small = files <= FEW_FILES && expected <= DuplicateFinder.ONE_TASK_ROWS;
            return new Outcome(small ? finder.inOneTask(near) : finder.among(near, expected), IN_RANGE, null);
        }
        // Testing every row against a range is only worth it if that skips files.
        boolean prunes = files > 0 && 2L * files < table.fileCount();
        if (files > 0 && files <= 2 * added.files() + 1 && (prunes || !table.isLarge() || !reachesOlderRows(near))) {
            return new Outcome(finder.among(near, expected), IN_RANGE, null);
        }
        if (prunes) {
            return new Outcome(
                    finder.touching(slice, near, expected),
                    ", and the key columns of " + Words.count(files, "file") + " within their key range",
                    null);
        }
        // Where the engine does not say how many files are near, a key with a number in it is given the benefit of the
        // doubt.
        if (files == 0 && Ordinal.of(key).isPresent()) {
            return new Outcome(finder.touching(slice, near, table.count()), IN_RANGE, null);
        }
        return Optional.ofNullable(indexer)
                .filter(own -> own.writes() && table.isLarge())
                .flatMap(own -> throughIndex(own, null))
                .orElseGet(() -> inEveryFile(files == 0 ? near : rows, table.count()));
    }

    /** In a table of a few large files, their number does not tell an ascending key from a random one. */
    private boolean reachesOlderRows(Dataset<Row> near) {
        return !near.where(functions.not(added.condition().eqNullSafe(true))).isEmpty();
    }

    /** Whether picking out the new rows would itself read most of a large table. */
    private boolean isWidespread() {
        return !fromFeed
                && 2L * table.filesBehind(region) > table.fileCount()
                && table.count() > FingerprintFilter.MOST_FINGERPRINTS;
    }

    private Outcome inEveryFile(Dataset<Row> older, long count) {
        // New rows all over the table break its key order, if it had one.
        return new Outcome(
                widespread.get() ? finder.amongUnordered(older, count) : finder.touching(slice, older, count),
                ", and the key columns of all older rows",
                null);
    }

    /** An index that is missing or in doubt is built again. */
    private Optional<Outcome> throughIndex(Indexer indexer, @Nullable KeyIndex stored) {
        IndexProbe load = widespread.get() ? null : indexer.load(slice, finder).orElse(null);
        if (load == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(stored)
                .flatMap(index -> indexer.touching(load, rows, index, finder))
                .map(outcome -> new Outcome(
                        outcome.found(),
                        ", and the key index"
                                + (outcome.daysRead() == 0
                                        ? ""
                                        : " with the keys of " + Words.count(outcome.daysRead(), "day")),
                        outcome.index()))
                .or(() -> indexer.build(rows, finder)
                        .flatMap(index -> indexer.touching(load, rows, index, finder))
                        .map(outcome -> new Outcome(
                                outcome.found(),
                                ", and the key columns of all older rows, to build the key index",
                                outcome.index())));
    }
}
