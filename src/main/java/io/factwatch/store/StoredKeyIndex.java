package io.factwatch.store;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Json;
import io.factwatch.common.Parallel;
import io.factwatch.common.Sql;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.KeyIndex;
import io.factwatch.grain.Proof;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;

/** The part of the store's {@code key_index} table that holds one proof's fingerprints. */
record StoredKeyIndex(StoreTable table, String tableKey, String proof) implements KeyIndex.Storage {
    /** Another job may be about to record a batch that is younger than this. */
    private static final Duration UNRECORDED = Duration.ofDays(1);

    @Override
    public void prepare() {
        Parallel.headStart(() -> Snapshot.replayLog(table.rows()));
    }

    @Override
    public Dataset<byte[]> read(List<String> batches) {
        return table.rows()
                .where(col("table_name").equalTo(tableKey).and(col("batch").isin(batches.toArray())))
                .select(col("block").as("value"))
                .as(Encoders.BINARY());
    }

    @Override
    public String add(Dataset<byte[]> blocks) {
        String batch = prefix(Instant.now()) + Json.digest(UUID.randomUUID());
        table.append(
                blocks.select(
                        lit(tableKey).as("table_name"),
                        lit(proof).as("proof"),
                        lit(batch).as("batch"),
                        col("value").as("block")),
                // Hashes do not compress.
                Map.of("compression", "uncompressed"));
        return batch;
    }

    @Override
    public void clear() {
        if (table.exists()) {
            table.delete(Store.named(List.of(tableKey)) + " AND proof = " + Sql.literal(proof));
        }
    }

    /** Deletes the batches that these tables' proofs do not use, such as those of a job that was killed. */
    static void dropUnused(StoreTable table, Collection<TableState> states) {
        String used = states.stream()
                .flatMap(state -> state.all(TableState.Kind.PROOF, Proof.class).stream())
                .flatMap(each -> Stream.ofNullable(each.index()))
                .flatMap(index -> index.batches().stream())
                .map(batch -> ", " + Sql.literal(batch))
                .collect(Collectors.joining());
        table.delete(Store.named(states.stream().map(TableState::table).toList()) + " AND batch < "
                + Sql.literal(prefix(Instant.now().minus(UNRECORDED))) + " AND batch NOT IN (''" + used + ")");
    }

    private static String prefix(Instant time) {
        return String.format(Locale.ROOT, "%011d.", time.getEpochSecond());
    }
}
