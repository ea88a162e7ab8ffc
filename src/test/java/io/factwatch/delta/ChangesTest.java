package io.factwatch.delta;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.rows;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Location;
import io.factwatch.common.SessionSettings;
import io.factwatch.testing.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a snapshot says of a table's commits and files, by path and by catalog name. */
class ChangesTest {
    @TempDir
    Path folder;

    private Lab create(String name, String query, String... partitions) {
        Lab lab = new Lab(folder);
        lab.append(name, query, partitions);
        lab.sql("CREATE TABLE " + name + " USING delta LOCATION '" + lab.path(name) + "'");
        return lab;
    }

    private List<Snapshot> open(String name) {
        return Stream.of(folder.resolve(name).toString(), name)
                .map(table -> Snapshot.open(Lab.spark(), new Location(table)))
                .toList();
    }

    private static Changes changes(List<Snapshot> before, List<Snapshot> after, int way) {
        return after.get(way)
                .changesSince(
                        before.get(way).bookmark(), Field.all(after.get(way).schema()));
    }

    /** Commits an operation that only other engines make. */
    private void commit(String name, long version, String operation) throws IOException {
        Files.writeString(
                folder.resolve(name).resolve("_delta_log/%020d.json".formatted(version)),
                "{\"commitInfo\":{\"timestamp\":%d,\"operation\":\"%s\",\"operationParameters\":{}}}\n"
                        .formatted(System.currentTimeMillis(), operation));
    }

    @Test
    void commitsThatWriteNoRowsAreNoLoadAndCostNoRead() throws IOException {
        Lab lab = create("stalled", rows(0, 1, "5"));
        List<Snapshot> before = open("stalled");
        lab.sql("ALTER TABLE stalled ALTER COLUMN id COMMENT 'the key'");
        lab.sql("SET spark.databricks.delta.skipRecordingEmptyCommits = false");
        try {
            lab.sql("INSERT INTO stalled SELECT * FROM stalled WHERE id < 0");
            lab.sql("MERGE INTO stalled t USING (SELECT 1 AS id) s ON t.id = s.id"
                    + " WHEN MATCHED AND t.d IS NULL THEN UPDATE SET d = NULL");
        } finally {
            lab.sql("RESET spark.databricks.delta.skipRecordingEmptyCommits");
        }
        long version = 3;
        for (String operation :
                List.of("ROW TRACKING UNBACKFILL", "OPTIMIZE CHECKPOINT", "DOMAIN METADATA CLEANUP", "Empty Commit")) {
            commit("stalled", ++version, operation);
        }

        List<Snapshot> idle = open("stalled");
        for (int way = 0; way < 2; way++) {
            assertThat(idle.get(way).version()).isEqualTo(version);
            assertThat(idle.get(way).loads(-1, 9)).map(Commit::version).containsExactly(0L);
            assertThat(idle.get(way).rewrites(0, 9)).isEmpty();
            assertThat(changes(before, idle, way))
                    .isInstanceOfSatisfying(
                            Changes.Known.class,
                            known -> assertThat(known.isEmpty()).isTrue());
        }

        for (String operation : List.of("DLT SETUP", "UPDATE SCHEMA", "DLT REFRESH", "SOMETHING NEW")) {
            commit("stalled", ++version, operation);
        }
        List<Snapshot> doubtful = open("stalled");
        assertThat(doubtful.get(1).loads(0, 9)).map(Commit::operation).containsExactly("DLT REFRESH", "SOMETHING NEW");
        assertThat(changes(idle, doubtful, 1)).isInstanceOf(Changes.Unknown.class);
    }

    @Test
    void rewritesAreToldFromAppendsAndNoneIsMissed() {
        Lab lab = create("rewritten", rows(0, 1, "5"));
        lab.append("rewritten", rows(2, 2, "5"));
        lab.sql("DELETE FROM rewritten WHERE id = 1");
        lab.sql("INSERT INTO rewritten REPLACE WHERE d = '" + day(2) + "' " + rows(2, 2, "4"));
        List<Snapshot> before = open("rewritten");
        for (Snapshot table : before) {
            assertThat(table.rewrites(0, 9))
                    .map(commit -> commit.operation() + " " + commit.onlyAppends())
                    .containsExactly("WRITE true", "DELETE false", "WRITE false");
            assertThat(table.loads(0, 9)).map(Commit::version).containsExactly(1L, 3L);
        }

        // A compaction that says it changes nothing, and loses a day.
        Lab.spark()
                .table("rewritten")
                .where("id > 100")
                .write()
                .format("delta")
                .mode("overwrite")
                .option("dataChange", false)
                .save(lab.path("rewritten").toString());

        List<Snapshot> after = open("rewritten");
        for (int way = 0; way < 2; way++) {
            Region removed = ((Changes.Known) changes(before, after, way)).removed();
            assertThat(before.get(way)
                            .rows()
                            .where(removed.condition())
                            .where("id < 100")
                            .count())
                    .isEqualTo(4);
        }
    }

    @Test
    void aColumnNamedLikeTheFileMetadataHidesNoNewRows() {
        String columns = "named_struct('file_name', 'a.json') AS _Metadata, 'text' AS __metadata";
        Lab lab = create("ingested", rows(0, 1, "5", columns));
        List<Snapshot> before = open("ingested");
        lab.append("ingested", rows(1, 1, "1", columns));

        List<Snapshot> after = open("ingested");
        for (int way = 0; way < 2; way++) {
            Region added = ((Changes.Known) changes(before, after, way)).added();
            assertThat(after.get(way)
                            .rows()
                            .where(added.condition())
                            .select("id")
                            .collectAsList())
                    .map(row -> row.getLong(0))
                    .containsExactly(100_001L, 100_001L);
        }
    }

    @Test
    void aDayWhoseFileWasDeletedIsAnErrorEvenIfTheSessionIgnoresMissingFiles() throws IOException {
        create("pilfered", rows(0, 1, "5", "'a b:%41' AS escaped"), "d", "escaped");
        try (Stream<Path> files = Files.walk(folder.resolve("pilfered/d=" + day(1)))) {
            Files.delete(files.filter(file -> file.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow());
        }
        SparkSession lenient = Lab.spark().newSession();
        lenient.conf().set("spark.sql.files.ignoreMissingFiles", "true");
        List<Snapshot> tables = new ArrayList<>(open("pilfered"));
        tables.add(Snapshot.open(lenient, new Location("pilfered")));

        for (Snapshot table : tables) {
            table.requireReadable(col("d").equalTo(day(0)));
            assertThatThrownBy(() -> table.requireReadable(col("d").equalTo(day(1))))
                    .isInstanceOf(FactwatchException.class)
                    .hasMessageContainingAll("pilfered is missing or unreadable", ".parquet");
        }
    }

    @Test
    void theLogBehindANameShowsWhichFilesGotDeletionVectors() {
        Lab lab = create("vectored", rows(0, 3, "5"), "d");
        lab.sql("ALTER TABLE vectored SET TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')");
        Bookmark before = open("vectored").get(1).bookmark();
        lab.sql("UPDATE vectored SET id = -id WHERE id = 100001");
        for (boolean readsLog : List.of(true, false)) {
            SparkSession session = Lab.spark().newSession();
            session.conf().set(SessionSettings.READ_LOG, readsLog);
            Snapshot table = Snapshot.open(session, new Location("vectored"));
            Changes.Known known = (Changes.Known) table.changesSince(before, Field.all(table.schema()));

            assertThat(known.addedAmong(table.rows()).collectAsList())
                    .map(row -> row.getLong(0))
                    .containsExactly(-100_001L);
            assertThat(table.rowsAt(before.version())
                            .where(known.removed().condition())
                            .count())
                    .isEqualTo(readsLog ? 5 : 20);
        }
    }

    @Test
    void aMissingMetricProvesNothing() {
        assertThat(Stream.of("MERGE", "UPDATE", "WRITE"))
                .map(operation -> RowEffect.of(operation, Map.of(), Map.of()))
                .containsOnly(new RowEffect(true, true));
        assertThat(RowEffect.of("DELETE", Map.of(), Map.of("numDeletedRows", "0", "numRemovedFiles", "1")))
                .isEqualTo(new RowEffect(false, true));
        assertThat(RowEffect.of("CREATE TABLE", Map.of(), Map.of()).changes()).isFalse();
        assertThat(RowEffect.of("CREATE TABLE AS SELECT", Map.of(), Map.of("numOutputRows", "0"))
                        .changes())
                .isFalse();
    }
}
