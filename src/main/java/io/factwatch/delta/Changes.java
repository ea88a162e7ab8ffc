package io.factwatch.delta;

/** What happened to a table's rows since a recorded version. */
public sealed interface Changes {

    /** Anything may have changed, so the whole table has to be read. */
    record Unknown(String reason) implements Changes {}

    /** Every row that is new or altered lies in {@code added}, and every row that went lay in {@code removed}. */
    record Known(long sinceVersion, Region added, Region removed) implements Changes {
        public boolean isEmpty() {
            return added.isEmpty() && removed.isEmpty();
        }
    }
}
