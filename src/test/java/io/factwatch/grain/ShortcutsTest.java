package io.factwatch.grain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.factwatch.testing.Lab;
import io.factwatch.testing.Reads;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shortcuts change no answer, so only the work that they save shows whether they are taken. */
class ShortcutsTest {
    private static final long LARGE = 5_000_000;

    @TempDir
    static Path folder;

    private static Lab lab;

    @BeforeAll
    static void writeTables() {
        lab = new Lab(folder);
        lab.appendAll(
                "ordered", "SELECT id DIV 2 AS a, id % 2 AS b FROM range(0, 3000, 1, 1)",
                "shuffled", "SELECT id * 7919 % 30011 AS a, 0L AS b FROM range(0, 30000, 1, 1)");
        Lab.spark()
                .sql("SELECT id AS a, 0L AS b FROM range(40000, 60000, 1, 10)")
                .write()
                .format("delta")
                .mode("append")
                .save(lab.path("shuffled").toString());
    }

    private static Dataset<Row> table(String name) {
        return Lab.spark().read().format("delta").load(lab.path(name).toString());
    }

    private static Key key(Dataset<Row> rows) {
        return Key.resolve(rows.schema(), List.of("a", "b"));
    }

    private static Ordinal ordinal(Dataset<Row> rows) {
        return Ordinal.of(key(rows)).orElseThrow();
    }

    private static boolean seemsOrdered(Dataset<Row> rows) {
        return ordinal(rows).seemsToOrder(rows, ordinal(rows).head(rows));
    }

    @Test
    void theLargestFileSaysWhetherATableIsInKeyOrder() {
        assertThat(seemsOrdered(table("ordered"))).isTrue();
        assertThat(seemsOrdered(table("shuffled")))
                .as("with small ordered files on top")
                .isFalse();
        assertThat(seemsOrdered(table("ordered").where("a < 100")))
                .as("too few rows to tell")
                .isFalse();
        assertThat(seemsOrdered(table("ordered").selectExpr("a", "0 AS b")))
                .as("keys that repeat")
                .isFalse();
    }

    @Test
    void sortedFilesThatAllSpanTheKeysAreNotInKeyOrder() {
        Lab.spark()
                .sql("SELECT id % 1000 * 4 + id DIV 1000 AS a, 0 AS b FROM range(0, 4000, 1, 4)")
                .write()
                .format("delta")
                .save(lab.path("interleaved").toString());

        assertThat(seemsOrdered(table("interleaved"))).isFalse();
    }

    @Test
    void onlyALargeTableIsAskedForItsOrder() throws TimeoutException {
        Dataset<Row> rows = table("ordered");
        DuplicateFinder finder = new DuplicateFinder(key(rows), 0);

        assertThat(Reads.during(lab.path("ordered"), () -> finder.among(rows, LARGE - 1)))
                .isEqualTo(1);
        assertThat(Reads.during(lab.path("ordered"), () -> finder.among(rows, LARGE)))
                .isEqualTo(2);
    }

    @Test
    void keysInOrderAreNeverHashedAndOthersAreReadOnceAfterTheGuess() throws TimeoutException {
        Dataset<Row> ordered = table("ordered");
        Dataset<Row> shuffled = table("shuffled");
        Column unusable = functions.xxhash64(functions.raise_error(functions.lit("hashed")));

        assertThat(new DuplicateFinder(key(ordered), unusable, 0).among(ordered, LARGE))
                .isEqualTo(Duplicates.none(3_000));
        assertThat(new DuplicateFinder(key(shuffled), unusable, 0).among(shuffled, LARGE))
                .as("nor are dense numbers")
                .isEqualTo(Duplicates.none(50_000));
        assertThat(Reads.during(
                        lab.path("shuffled"), () -> new DuplicateFinder(key(shuffled), 0).among(shuffled, LARGE)))
                .isEqualTo(2);
    }

    @Test
    void contestedRangesSelectOnlyTheirOwnKeys() {
        Dataset<Row> rows = Lab.spark().sql("SELECT id AS a, 'x' AS b FROM range(1000)");
        Function<List<KeyRange>, Long> selected =
                ranges -> rows.where(ordinal(rows).covering(rows, ranges)).count();
        IntFunction<List<KeyRange>> singles = count -> IntStream.range(0, count)
                .mapToObj(index -> new KeyRange(2L * index, 2L * index, 2, false))
                .toList();

        assertThat(selected.apply(List.of(new KeyRange(3, 3, 2, false), new KeyRange(10, 14, 9, false))))
                .isEqualTo(6);
        assertThat(selected.apply(singles.apply(129))).isEqualTo(129);
        assertThat(selected.apply(singles.apply(NumberBitmaps.MOST_REPEATS + 1)))
                .as("too many become one range")
                .isEqualTo(1_000);
    }

    @Test
    void theFilesBetweenTwoContestedKeysAreSkipped() {
        Lab.spark()
                .sql("SELECT int(id) AS a, 'x' AS b FROM range(0, 100, 1, 10)")
                .write()
                .format("delta")
                .save(lab.path("ten").toString());
        Dataset<Row> rows = table("ten");

        Dataset<Row> suspects = rows.where(
                ordinal(rows).covering(rows, List.of(new KeyRange(5, 5, 2, false), new KeyRange(95, 95, 2, false))));

        assertThat(suspects.inputFiles()).hasSize(2);
        assertThat(suspects.count()).isEqualTo(2);
    }

    @Test
    void rowsReachTheReaderFromWithinTheCompiledScan() {
        Feed.Reader<Row> reader = rows -> {
            Set<Boolean> compiled = new HashSet<>();
            rows.step(row -> compiled.add(StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().contains("GeneratedIterator")))));
            return List.of(new byte[] {(byte) (compiled.contains(true) ? 1 : 0)})
                    .iterator();
        };

        assertThat(reader.over(table("ordered").where("a < 5")).collectAsList()).containsExactly(new byte[] {1});
    }

    @Test
    void keysThatDifferOnlyInWhereTheNullIsHashApart() {
        Dataset<Row> rows = Lab.spark().sql("VALUES (1, NULL), (NULL, 1), (NULL, NULL) AS v(a, b)");

        assertThat(rows.select(key(rows).fingerprint()).collectAsList()).doesNotHaveDuplicates();
    }

    @Test
    void onlyKeysOfPlainValuesAreHashedOrSketched() {
        StructType schema = StructType.fromDDL(
                "plain int, nested struct<a: array<string>>, odd struct<a: int, b: array<map<int, int>>>");

        assertThat(Stream.of(schema.fieldNames()).map(name -> Key.resolve(schema, List.of("plain", name))))
                .extracting(Key::isHashable, Key::isFlat)
                .containsExactly(tuple(true, true), tuple(true, false), tuple(false, false));
    }
}
