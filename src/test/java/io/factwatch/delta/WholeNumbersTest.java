package io.factwatch.delta;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Field;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WholeNumbersTest {
    /** Each of the three files has five pages of 20,000 rows. */
    @ParameterizedTest
    @CsvSource({"INT, 60000", "BIGINT NOT NULL, 200000"})
    void onlyTheFilesAndPagesOfTheValuesAreRead(String type, long rowsRead, @TempDir Path folder) {
        Lab lab = new Lab(folder);
        lab.sql("CREATE TABLE @t (a " + type + ") USING delta");
        lab.sql("INSERT INTO @t SELECT id DIV 2 FROM range(0, 300000, 1, 3)");
        Dataset<Row> rows = Lab.spark().sql(lab.expand("TABLE @t"));
        List<Long> values = LongStream.concat(LongStream.range(5, 20), LongStream.of(45_000, 149_999))
                .boxed()
                .toList();

        Dataset<Row> selected = rows.where(WholeNumbers.oneOf(rows, Field.resolve(rows.schema(), "a"), values));

        assertThat(selected.collectAsList())
                .containsExactlyInAnyOrderElementsOf(
                        rows.where(col("a").isin(values.toArray())).collectAsList())
                .hasSize(34);
        assertThat(selected.queryExecution()
                        .executedPlan()
                        .collectLeaves()
                        .head()
                        .longMetric("numOutputRows")
                        .value())
                .isEqualTo(rowsRead);
    }
}
