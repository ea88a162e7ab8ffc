package io.factwatch.delta;

import io.factwatch.common.Field;
import java.util.List;
import java.util.Optional;

/** The commits of a Delta table up to the pinned version. */
interface Timeline {
    long version();

    /** Empty once the log has expired. */
    Optional<Commit> commit(long version);

    /** The changes after {@code version}, with bounds on as many of {@code fields} as can be had. */
    Changes changesAfter(long version, List<Field> fields);
}
