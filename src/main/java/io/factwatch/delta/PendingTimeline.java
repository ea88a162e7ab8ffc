package io.factwatch.delta;

import io.factwatch.common.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A table's commits, followed by one that has not been made. */
record PendingTimeline(Timeline real, PendingWrite write) implements Timeline {
    @Override
    public long version() {
        return real.version() + 1;
    }

    @Override
    public Optional<Commit> commit(long version) {
        if (version != version()) {
            return real.commit(version);
        }
        boolean adds = write.added().count() > 0;
        boolean removes = write.removed() == null || write.removed().count() > 0;
        return Optional.of(
                new Commit(version, write.time(), "this batch", adds || removes, !removes, adds, "pending", null));
    }

    @Override
    public Optional<RowCounts> rowCounts(long version) {
        return version == version() ? Optional.empty() : real.rowCounts(version);
    }

    /** The write's rows on top of the real table's changes. */
    Changes changesAfter(long since, List<Field> fields, Supplier<Changes> realChanges) {
        RowSet removed = write.removed();
        if (removed == null) {
            return new Changes.Unknown("the batch replaces every row");
        }
        Changes earlier = since == real.version() ? Changes.Known.none(since) : realChanges.get();
        if (!(earlier instanceof Changes.Known known)) {
            return earlier;
        }
        List<Field> mergedOn = known.added().isEmpty() ? write.mergedOn() : List.of();
        write.added().addTo(known.added(), fields);
        removed.addTo(known.removed(), fields);
        return new Changes.Known(since, known.added(), known.removed(), mergedOn, null, null);
    }
}
