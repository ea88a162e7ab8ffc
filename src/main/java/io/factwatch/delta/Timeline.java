package io.factwatch.delta;

import java.util.Optional;

/** The commits of a Delta table up to the pinned version. */
interface Timeline {
    long version();

    /** Empty once the log has expired. */
    Optional<Commit> commit(long version);

    /** What a commit that {@link #commit} has given says of its rows. */
    Optional<RowCounts> rowCounts(long version);
}
