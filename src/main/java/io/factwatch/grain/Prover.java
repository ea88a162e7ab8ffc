package io.factwatch.grain;

import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.delta.ChangeFeed;
import io.factwatch.delta.Changes;
import io.factwatch.delta.RowSet;
import io.factwatch.delta.Snapshot;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Proves a key on a pinned table, reading no more than an earlier proof makes necessary. */
public final class Prover {
    private static final String SLICE_ONLY = "scope = slice, so new rows were not compared with older ones";

    private final Snapshot table;
    private final Key key;
    private final @Nullable Column filter;
    private final Dataset<Row> rows;
    private final DuplicateFinder finder;
    private final @Nullable Indexer indexer;

    /** Without an {@code indexer}, no index is read or kept. */
    public Prover(Snapshot table, Key key, @Nullable Column filter, int mostSamples, @Nullable Indexer indexer) {
        this.table = table;
        this.key = key;
        this.filter = filter;
        this.rows = filter == null ? table.rows() : table.rows().where(filter);
        this.finder = new DuplicateFinder(key, mostSamples);
        this.indexer = KeyParts.areExact(key) ? indexer : null;
    }

    public Proof whole(String reason) {
        return whole(finder.among(rows, table.count()), reason);
    }

    /** The same in a run that also measures the whole table. */
    public Proof afresh(String reason) {
        return filter == null
                ? whole(table.inWholePass(all -> finder.among(all, table.count())), reason)
                : whole(reason);
    }

    private Proof whole(Duplicates found, String reason) {
        return new Proof(table.bookmark(), found, ProofScope.WHOLE_TABLE, null, "the whole table, because " + reason);
    }

    /** The same, with an index for the loads to come if each would otherwise read all older keys. */
    public Proof first(String reason) {
        Indexer own = indexer;
        return own == null || own.days().equals(KeyIndex.Days.NONE) || !table.isLarge() || isRebuilt() || !isScattered()
                ? afresh(reason)
                : own.build(rows, finder)
                        .flatMap(index -> own.among(rows, index, finder))
                        .map(outcome -> whole(outcome.found(), reason).with(outcome.index()))
                        .orElseGet(() -> whole(reason));
    }

    /** Whether its last load replaced it, as its next one then will. */
    private boolean isRebuilt() {
        return table.loads(0, 1).stream().anyMatch(load -> load.operation().contains("REPLACE"));
    }

    /** Whether file statistics leave one key open in most files. */
    private boolean isScattered() {
        int files = table.filesBehind(rows.where(new RowSet(rows.limit(1), key.fields()).conditionOn(key.fields())));
        return files > 0 && 2L * files >= table.fileCount();
    }

    /** Compares only the recent days that a condition selects, and says so in {@code gap}. */
    public Proof part(Column condition, String read, String gap) {
        Dataset<Row> part = rows.where(condition);
        return new Proof(table.bookmark(), finder.among(part, part.count()), ProofScope.RECENT_DAYS, gap, read);
    }

    /** Tests the rows that the user named against each other and, unless {@code sliceOnly}, against all others. */
    public Proof slice(String condition, boolean sliceOnly) {
        Dataset<Row> slice = rows.where(expr(condition));
        Duplicates found = sliceOnly ? finder.among(slice, slice.count()) : finder.touching(slice, rows, table.count());
        return new Proof(
                null,
                found,
                ProofScope.NAMED_SLICE,
                "the run was narrowed to a slice",
                "the rows of the slice " + condition);
    }

    /** Carries an earlier proof over the changes since. */
    public Proof extend(Proof earlier, Changes.Known all, boolean sliceOnly) {
        ChangeFeed feed = all.feed();
        // An update that keeps its key, and the day that an index has it under, needs no new proof.
        Changes.Known changes = feed == null || sliceOnly
                ? all
                : feed.changesTo(
                        key.fields(),
                        (indexer == null ? KeyIndex.Days.NONE : indexer.days()).number(),
                        filter == null ? lit(true) : filter);
        boolean wasClean = earlier.duplicates().keys() == 0;
        String since = "since version " + changes.sinceVersion();
        if (!wasClean && !changes.removed().isEmpty()) {
            return whole("rows were removed " + since + ", which may have repaired its duplicates");
        }
        KeyIndex index = earlier.index();
        if (changes.added().isEmpty()) {
            return new Proof(
                    table.bookmark(),
                    earlier.duplicates(),
                    earlier.coverage(),
                    earlier.gap(),
                    "nothing, because no " + (all.added().isEmpty() ? "rows" : "keys") + " were added " + since,
                    indexer != null
                                    && index != null
                                    && index.definition().equals(indexer.days().definition())
                            ? index
                            : null);
        }
        NewKeys newKeys = new NewKeys(table, key, filter, finder, changes);
        NewKeys.Outcome outcome = sliceOnly || changes.keepsApart(key.fields())
                ? newKeys.amongThemselves()
                : newKeys.amongAll(indexer, index);
        if (!wasClean && outcome.found().keys() > 0) {
            return whole("new rows share keys while earlier duplicates are open")
                    .with(outcome.index());
        }
        return new Proof(
                table.bookmark(),
                wasClean ? outcome.found() : earlier.duplicates(),
                sliceOnly ? ProofScope.EACH_LOAD : earlier.coverage(),
                sliceOnly ? SLICE_ONLY : earlier.gap(),
                "the rows added " + since + outcome.read(),
                outcome.index());
    }

    /** Whether a proof leaves out comparisons that are now wanted. */
    public static boolean isOutgrown(Proof earlier, boolean sliceOnly, boolean limited) {
        return switch (earlier.coverage()) {
            case WHOLE_TABLE -> false;
            case EACH_LOAD -> !sliceOnly;
            case RECENT_DAYS -> !limited;
            case NAMED_SLICE -> true;
        };
    }
}
