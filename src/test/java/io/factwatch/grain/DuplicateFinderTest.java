package io.factwatch.grain;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.xxhash64;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Field;
import io.factwatch.testing.Lab;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuplicateFinderTest {
    private static Key allColumns(Dataset<Row> rows) {
        return Key.resolve(rows.schema(), List.of(rows.columns()));
    }

    private static Duplicates find(Dataset<Row> rows, long expectedRows) {
        return new DuplicateFinder(allColumns(rows), 5).among(rows, expectedRows);
    }

    private static void assertEqualsGroupBy(Dataset<Row> rows, Duplicates found) {
        Row oracle = rows.groupBy(
                        allColumns(rows).fields().stream().map(Field::column).toArray(Column[]::new))
                .agg(functions.count(lit(1)).as("n_"))
                .selectExpr("count_if(n_ > 1)", "coalesce(sum(n_ - 1), 0)", "coalesce(sum(n_), 0)")
                .collectAsList()
                .get(0);
        assertThat(List.of(found.keys(), found.surplus(), found.rows()))
                .containsExactly(oracle.getLong(0), oracle.getLong(1), oracle.getLong(2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        ('a', CAST(NULL AS INT)), ('b', NULL)                                         | 0 | 0
        (1, CAST(NULL AS INT)), (1, NULL)                                             | 1 | 1
        (NULL, '1'), ('', '1'), ('ab', 'c'), ('a', 'bc'), (NULL, 'a'), ('a', NULL)    | 0 | 0
        'a', 'a', 'b', 'b', 'b'                                                       | 2 | 3
        0.0D, -0.0D, double('NaN'), double('NaN'), 1D                                 | 2 | 2
        1.10BD, 1.1BD, 12345678901234567890123.45BD, 12345678901234567890123.46BD     | 1 | 1
        X'00', X'0000', X'', X'00', NULL                                              | 1 | 1
        (1, struct(NULL, 'a')), (1, struct('a', NULL)), (1, struct('a', NULL)), (1, NULL) | 1 | 1
        array(1, NULL), array(NULL, 1), array(1), array(1)                            | 1 | 1
        array(0.0D), array(-0.0D)                                                     | 1 | 1
        TIMESTAMP_NTZ'2026-01-01 00:00:00.000001', TIMESTAMP_NTZ'2026-01-01 00:00:00' | 0 | 0
        """)
    void keysAreEqualAsGroupByHasThem(String values, long keys, long surplus) {
        Dataset<Row> rows = Lab.spark().sql("VALUES " + values);
        Duplicates found = find(rows, 10);
        assertThat(List.of(found.keys(), found.surplus())).containsExactly(keys, surplus);
        assertEqualsGroupBy(rows, found);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 5_000})
    void collidingFingerprintsChangeNothing(int fingerprints) {
        Dataset<Row> rows = Lab.spark()
                .sql("SELECT IF(id % 1000 = 1, id - 1, id) AS a, 'k' || id % 1 AS b FROM range(0, 8000, 1, 2)");
        Duplicates found = new DuplicateFinder(allColumns(rows), xxhash64(pmod(col("a"), lit(fingerprints))), 3)
                .among(rows, 8_000);
        assertThat(List.of(found.keys(), found.surplus())).containsExactly(8L, 8L);
        assertThat(found.samples())
                .hasSize(3)
                .allSatisfy(sample -> assertThat(sample.values().get(0)).matches("0|\\d000"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"id DIV 4", "id % 120000", "IF(id % 2 = 0, -1, id)", "md5(string(id DIV 4))", "double(id DIV 4)"
            })
    void floodsOfDuplicatesAreCountedWithoutListingThem(String key) {
        Dataset<Row> rows = Lab.spark().sql("SELECT " + key + " AS k FROM range(0, 480000, 1, 3)");
        Duplicates found = find(rows, 480_000);
        assertEqualsGroupBy(rows, found);
        assertThat(found.copies() == null).isEqualTo(found.keys() > Duplicates.MOST_LISTED);
        assertThat(found.samples())
                .hasSize((int) Math.min(5, found.keys()))
                .allSatisfy(sample -> assertThat(sample.copies()).isEqualTo(1 + found.surplus() / found.keys()));
    }

    @Test
    void aFloodOfFloatsIsListedWithBothZerosAsOneKey() {
        Dataset<Row> rows =
                Lab.spark().sql("SELECT double(id DIV 4) * IF(id = 0, -1, 1) AS k FROM range(0, 400, 1, 1)");

        Duplicates found = find(rows, 400);

        assertEqualsGroupBy(rows, found);
        assertThat(found.copies()).hasSize(100);
    }

    @Property(seed = "3", tries = 10, shrinking = net.jqwik.api.ShrinkingMode.OFF)
    void randomKeysGiveWhatGroupByGives(@ForAll long seed) {
        Random random = new Random(seed);
        long size = random.nextInt(30_000);
        Dataset<Row> rows = Lab.spark()
                .sql("SELECT nullif(pmod(xxhash64(id, " + random.nextInt() + "), " + (1L << random.nextInt(30))
                        + "), 1) AS a, nullif(repeat('x', id % 3), 'xx') AS b FROM range(0, " + size + ", 1, 3)");
        assertEqualsGroupBy(rows, find(rows, 1L << random.nextInt(24)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id DIV 4, id % 4",
                "IF(id % 5000 = 1, id - 1, id), 1",
                "IF(id > 19990, id - 7000, id), 1",
                "id % 9000, 'x'",
                "nullif(id, id - id % 19000), 1",
                "id DIV 2, id % 2 * 65536",
                "IF(id > 19997, 9223372036854775807, id), 1",
                "-id DIV 2, 1",
                "id DIV 2, IF(id % 2 = 0, 0.0D, -0.0D)",
                "id + 9223372036854000000, NULL"
            })
    void rowsInKeyOrderOrNotGiveWhatGroupByGives(String columns) {
        Dataset<Row> rows = Lab.spark()
                .sql("SELECT " + columns + " FROM range(0, 20000, 1, 3)")
                .toDF("a", "b");
        assertEqualsGroupBy(
                rows,
                new DuplicateFinder(allColumns(rows), 5)
                        .amongOrdered(rows, Ordinal.of(allColumns(rows)).orElseThrow(), 20_000));
    }

    @Test
    void denseNumbersInAnyOrderGiveWhatGroupByGives() {
        Dataset<Row> rows = Lab.spark()
                .sql("SELECT id * 7919 % 70001 - 9 AS a, IF(id > 70010, 'x', 'y') AS b FROM range(0, 70040, 1, 3)");
        Key key = allColumns(rows);

        assertEqualsGroupBy(
                rows,
                new DuplicateFinder(key, 5)
                        .amongDense(rows, Ordinal.of(key).orElseThrow(), 5_000_000)
                        .orElseThrow());
    }

    @Test
    void aSliceIsFoundAmongOlderRows() {
        Dataset<Row> rows =
                Lab.spark().sql("SELECT md5(string(IF(id > 49990, id - 40000, id))) AS k, id FROM range(50000)");
        Duplicates found = new DuplicateFinder(Key.resolve(rows.schema(), List.of("K")), 0)
                .touching(rows.where("id >= 49000"), rows, 50_000);
        assertThat(List.of(found.keys(), found.surplus())).containsExactly(9L, 9L);
    }

    @Test
    void severalKeysAreCountedInOnePass() {
        Dataset<Row> rows = Lab.spark().sql("SELECT id, id DIV 2 AS half, id % 2 AS side FROM range(0, 100000, 1, 2)");
        List<Key> keys = Stream.of(List.of("id"), List.of("half"), List.of("half", "side"))
                .map(names -> Key.resolve(rows.schema(), names))
                .toList();
        assertThat(CandidateKeyCounter.surplus(rows, keys, 100_000)).containsExactly(0, 50_000, 0);
    }
}
