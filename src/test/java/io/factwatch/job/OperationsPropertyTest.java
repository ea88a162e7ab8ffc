package io.factwatch.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.store.Result;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After any sequence of Delta operations, with runs at random points, the grain verdict and every stored day equal plain
 * SQL. The properties {@code operations} and {@code seed} make it longer or different.
 */
class OperationsPropertyTest {
    private static final int OPERATIONS = Integer.getInteger("operations", 24);
    private static final int PER_TABLE = Math.min(25, OPERATIONS / 2);

    static LongStream seeds() {
        return LongStream.range(0, OPERATIONS / PER_TABLE).map(index -> Long.getLong("seed", 0) + index);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void runsAgreeWithPlainSql(long seed, @TempDir Path folder) {
        Lab lab = new Lab(folder);
        Random random = new Random(new SplittableRandom(seed).nextLong());
        String name = seed % 2 == 0 ? "@t" : "random_" + seed;
        String config = "tables.t { table = " + name.replace("@", "./")
                + ", day = d, grain = k, checks { freshness = off, null-share.columns = [v], total { type = sum, column = v } } }";
        RandomTable table = new RandomTable(lab, name, random);
        List<String> story = new ArrayList<>();
        for (int done = 0; done <= PER_TABLE; done++) {
            if (done == 0 || done == PER_TABLE || random.nextInt(5) < 2) {
                RunSummary summary = lab.run(40, config);
                story.add("run, which read "
                        + Lab.result(summary, "t", "grain").details().get("read"));
                compare(lab, name, summary, String.join("\n", story));
            }
            story.add(done < PER_TABLE ? table.mutate() : "");
        }
    }

    private static void compare(Lab lab, String name, RunSummary summary, String story) {
        assertThat(summary.errors()).as(story).isEmpty();
        Result grain = Lab.result(summary, "t", "grain");
        assertThat(lab.lines("SELECT double(count(*)), coalesce(sum(n - 1), 0) FROM (SELECT count(*) AS n FROM " + name
                        + " GROUP BY k HAVING n > 1)"))
                .as(story)
                .containsExactly(grain.observed() + " " + grain.details().get("surplus_rows"));
        assertThat(lab.lines("SELECT check_name, day, observed FROM " + lab.latest()
                        + " WHERE check_name IN ('volume', 'null-share', 'total', 'undated-rows') AND observed <> 0"))
                .as(story)
                .containsExactlyInAnyOrderElementsOf(lab.lines(
                        "SELECT * FROM (SELECT stack(3, IF(d IS NULL, 'undated-rows', 'volume'), d, n, 'null-share', d, nulls / n, 'total', d, total) AS (name, day, figure)"
                                + " FROM (SELECT d, double(count(*)) AS n, count_if(v IS NULL) AS nulls, double(sum(v)) AS total FROM "
                                + name
                                + " GROUP BY d)) WHERE figure <> 0 AND (day IS NOT NULL OR name = 'undated-rows')"));
    }
}
