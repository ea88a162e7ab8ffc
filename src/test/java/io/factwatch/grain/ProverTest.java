package io.factwatch.grain;

import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.Location;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Changes;
import io.factwatch.delta.Snapshot;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rows a proof reads, and that it is exact whichever they are. */
class ProverTest {
    @TempDir
    Path folder;

    private Lab lab() {
        return new Lab(folder);
    }

    private Snapshot table() {
        return Snapshot.open(Lab.spark(), new Location(lab().path("t").toString()));
    }

    private Prover prover(Snapshot table) {
        return new Prover(table, Key.resolve(table.schema(), List.of("id")), null, 5, null);
    }

    /** Appends the ids in files of ten, then carries a proof over everything that has happened since it. */
    private Proof load(String ids, @Nullable Proof earlier, boolean sliceOnly) {
        Lab.spark()
                .sql("SELECT bigint(id) AS id, " + (earlier == null) + " AS old FROM " + ids)
                .coalesce(1)
                .write()
                .format("delta")
                .mode("append")
                .option("maxRecordsPerFile", 10)
                .save(lab().path("t").toString());
        return earlier == null ? prover(table()).whole("it is new") : extend(earlier, sliceOnly);
    }

    private Proof extend(Proof earlier, boolean sliceOnly) {
        Snapshot table = table();
        Changes changes = table.changesSince(earlier.bookmark(), Field.all(table.schema()));
        return prover(table).extend(earlier, (Changes.Known) changes, sliceOnly);
    }

    private static String told(Proof proof) {
        return proof.duplicates().keys() + " from " + proof.read();
    }

    @Test
    void newKeysAreComparedWithAsFewFilesAsTheirRangeAllows() {
        Proof first = load("range(0, 300, 2)", null, false);

        Proof narrow = load("VALUES 1, 58 AS v(id)", first, false);
        Proof wider = load("VALUES 3, 61 AS v(id)", first, false);
        Proof widest = load("VALUES 5, 298 AS v(id)", first, false);

        assertThat(Stream.of(first, narrow, wider, widest).map(ProverTest::told))
                .containsExactly(
                        "0 from the whole table, because it is new",
                        "1 from the rows added since version 0, and the key columns of 4 files within their key range",
                        "1 from the rows added since version 0, and the key columns of 6 files within their key range",
                        "2 from the rows added since version 0, and the key columns of all older rows");
    }

    @Test
    void openDuplicatesAreCarriedUntilRowsGoOrMoreArrive() {
        Proof open = load("VALUES 1, 1, 2, 3 AS v(id)", load("range(10, 12)", null, false), false);

        Proof idle = extend(open, false);
        Proof clean = load("range(20, 22)", open, false);
        Proof worse = load("VALUES 21 AS v(id)", clean, false);
        lab().sql("DELETE FROM @t WHERE id = 1");

        assertThat(Stream.of(open, idle, clean, worse, extend(worse, false)).map(ProverTest::told))
                .containsExactly(
                        "1 from the rows added since version 0 and the older rows within their key range",
                        "1 from nothing, because no rows were added since version 1",
                        "1 from the rows added since version 1 and the older rows within their key range",
                        "2 from the whole table, because new rows share keys while earlier duplicates are open",
                        "1 from the whole table, because rows were removed since version 3, which may have repaired its duplicates");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            null                                                                            | WHOLE_TABLE
            "scope = slice, so new rows were not compared with older ones"                  | EACH_LOAD
            "rows before 2026-01-05 were not compared with each other; a scan proves them"  | RECENT_DAYS
            """)
    void aProofStoredByTheFirstReleaseKeepsItsMeaning(String gap, ProofScope coverage) {
        Bookmark bookmark = new Bookmark(3, "abc", Map.of("id", "bigint"));
        Proof proof = Json.read(
                "{\"bookmark\":%s,\"duplicates\":%s,\"gap\":%s,\"read\":\"\"}"
                        .formatted(Json.write(bookmark), Json.write(Duplicates.none(5)), gap),
                Proof.class);

        assertThat(proof.coverage()).isEqualTo(coverage);
        assertThat(proof.bookmark()).isEqualTo(bookmark);
        assertThat(Prover.isOutgrown(proof, true, true)).isFalse();
        Proof reworded = new Proof(bookmark, proof.duplicates(), coverage, "other words", "");
        assertThat(Json.read(Json.write(reworded), Proof.class)).isEqualTo(reworded);
    }

    @Test
    void aNarrowedProofNamesItsGapAndIsRedoneOnceMoreIsWanted() {
        Proof whole = load("range(8)", null, false);
        Proof sliceOnly = load("VALUES 7, 9, 9 AS v(id)", whole, true);
        Prover prover = prover(table());
        Proof part = prover.part(functions.expr("id > 7"), "the last rows", "older rows were left out");

        assertThat(Stream.of(part, prover.slice("id = 9", true), prover.slice("old", true), prover.slice("old", false)))
                .extracting(proof -> proof.duplicates().keys())
                .containsExactly(1L, 1L, 0L, 1L);
        assertThat(sliceOnly.gap()).startsWith("scope = slice");
        assertThat(Stream.of(whole, sliceOnly, part))
                .map(proof -> List.of(Prover.isOutgrown(proof, true, false), Prover.isOutgrown(proof, false, true)))
                .containsExactly(List.of(false, false), List.of(false, true), List.of(true, false));
    }
}
