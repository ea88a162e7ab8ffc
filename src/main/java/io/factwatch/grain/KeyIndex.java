package io.factwatch.grain;

import java.util.List;
import java.util.NavigableSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.functions;

/**
 * Which stored fingerprints stand for a {@link Proof}'s version. For every row of that version, they include the
 * fingerprint of its key under its day. They may include more, which only costs a look at the real keys.
 *
 * @param definition what a day is
 * @param batches the writes that it consists of
 * @param entries how many fingerprints those hold together
 */
public record KeyIndex(String definition, List<String> batches, long entries) {
    /** Where the fingerprints of one key of one table are kept, as blocks of bytes. */
    public interface Storage {
        /** Starts on what {@link #read} would otherwise wait for. */
        void prepare();

        Dataset<byte[]> read(List<String> batches);

        /** Writes a batch, and returns its name. */
        String add(Dataset<byte[]> blocks);

        /** Removes every batch. */
        void clear();
    }

    /**
     * How rows are put under days.
     *
     *
     * @param select gives the condition for the rows of some days
     */
    public record Days(String definition, Column number, Function<NavigableSet<Integer>, Column> select) {
        /** All rows under one day. */
        public static final Days NONE = new Days("none", functions.lit(0), unused -> functions.lit(true));
    }

    KeyIndex with(String batch, long more) {
        return new KeyIndex(
                definition, Stream.concat(batches.stream(), Stream.of(batch)).toList(), entries + more);
    }
}
