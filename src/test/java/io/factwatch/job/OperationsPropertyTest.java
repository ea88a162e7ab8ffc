package io.factwatch.job;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.results;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Parallel;
import io.factwatch.common.SessionSettings;
import io.factwatch.generate.AlertState;
import io.factwatch.store.Result;
import io.factwatch.store.StoreViews;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After any Delta operation, acceptance or loss of state, the verdicts, the open failures, the exit code, the alert and
 * every stored day agree with plain SQL. Half of the tables go by path, and half by name, with and without a change data feed. Most runs read them as large ones, through the key index. The properties {@code
 * operations}, {@code seed}, {@code tables} and {@code between}, the most operations between two runs, make it longer or
 * different.
 */
@Tag("slow")
class OperationsPropertyTest {
    private static final int OPERATIONS = Integer.getInteger("operations", 12);
    private static final int TABLES = Integer.getInteger("tables", 2);
    private static final int BETWEEN = Integer.getInteger("between", 1);
    private static final int PER_TABLE = Math.min(25, OPERATIONS / TABLES);

    private static final class Watched {
        private final String key;
        private final RandomTable table;
        private final VerdictOracle oracle;
        private final List<String> story = new ArrayList<>();
        private boolean lostState;

        Watched(Lab lab, String key, boolean byPath, long seed) {
            this.key = key;
            table = new RandomTable(lab, (byPath ? "@" : "") + key, new Random(seed));
            oracle = new VerdictOracle(lab, table);
        }

        String config() {
            return "tables." + key + " { table = " + table.name().replace("@", "./")
                    + ", day = d, grain = k, diagnose = off, checks { distribution = off\n"
                    + VerdictOracle.CHECKS.formatted(table.dimension().replace("@", "./")) + "} }\n";
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, OPERATIONS / PER_TABLE / TABLES).map(index -> Long.getLong("seed", 0) + index);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void runsAgreeWithPlainSql(long seed, @TempDir Path folder) {
        Lab lab = new Lab(folder);
        Random random = new Random(new SplittableRandom(seed).nextLong());
        long[] seeds = random.longs(TABLES).toArray();
        List<Watched> tables = Parallel.map(
                IntStream.range(0, TABLES).boxed().toList(),
                3,
                index -> new Watched(lab, "random_" + seed + "_" + index, index % 2 == 0, seeds[index]));
        Function<List<Watched>, String> config = some -> "samples = off\ndefaults { owner = o, runbook = r }\n"
                + some.stream().map(Watched::config).collect(joining());
        int night = 0;
        for (int done = 0; ; ) {
            // A table that is ahead of the clock has rows dated today, and one that is behind has empty days.
            night = Math.max(night, tables.get(random.nextInt(TABLES)).table.newestDay());
            Instant now = night(night);
            SparkSession session = random.nextInt(8) == 0 ? Lab.spark().newSession() : Lab.asIfLarge();
            session.conf().set(SessionSettings.READ_LOG, random.nextInt(3) == 0);
            RunSummary summary = lab.at(session, now, config.apply(tables)).run();

            Map<String, List<String>> open = compare(lab, tables, summary, day(night));
            Watched one = tables.get(random.nextInt(TABLES));
            assertThat(AlertState.evaluate(Lab.spark(), lab.config(config.apply(List.of(one))), now)
                            .getFirst()
                            .violations())
                    .as("the alert of " + one.story)
                    .isEqualTo(open.get(one.key).size());
            if (done == PER_TABLE) {
                return;
            }
            disturb(lab, one, open.get(one.key), lab.at(now, config.apply(tables)), random);
            int operations = Math.min(PER_TABLE - done, 1 + random.nextInt(BETWEEN));
            Parallel.map(
                    tables,
                    3,
                    each -> each.story.addAll(Stream.generate(each.table::mutate)
                            .limit(operations)
                            .toList()));
            done += operations;
        }
    }

    private static void disturb(Lab lab, Watched one, List<String> open, Factwatch factwatch, Random random) {
        List<String> checks = open.stream()
                .map(failure -> failure.split(" ")[0])
                .distinct()
                .filter(VerdictOracle::canAccept)
                .filter(_ -> random.nextInt(3) == 0)
                .limit(3)
                .toList();
        for (String check : checks) {
            factwatch.accept(AcceptOptions.of(one.key, "known").withCheck(check).withUntil(day(1_000)));
            one.oracle.accept(check, open);
            one.story.add("accept " + check);
        }
        if (random.nextInt(5) == 0) {
            lab.sql("DELETE FROM @store/state WHERE table_name = '" + one.key + "'");
            one.oracle.forget();
            one.lostState = true;
            one.story.add("lose the state");
        }
    }

    /** Returns each table's open blocking failures. */
    private static Map<String, List<String>> compare(
            Lab lab, List<Watched> tables, RunSummary summary, LocalDate complete) {
        Supplier<List<String>> view =
                Parallel.start(() -> lab.lines("SELECT concat_ws(' ', table_name, check_name, day) FROM ("
                        + StoreViews.openAmongMany(lab.expand("@store/metrics")) + ") WHERE severity = 'block'"));
        List<Row> latest = lab.sql(
                "SELECT table_name, concat_ws(' ', check_name, day), status = 'fail' AND severity = 'block', observed,"
                        + " observed <> 0 AND check_name IN ('volume', 'null-share', 'total') AND day BETWEEN '"
                        + day(0) + "' AND '" + complete + "' FROM " + lab.latest());
        return Parallel.map(tables, 3, each -> {
                    each.story.add("run for " + complete);
                    String story = each.key + "\n" + String.join("\n", each.story);
                    RunSummary own = new RunSummary(
                            "",
                            summary.results().stream()
                                    .filter(result -> result.tableName().equals(each.key))
                                    .toList(),
                            List.of(),
                            summary.problems());
                    Set<String> expected = each.oracle.expected(complete.plusDays(1));
                    List<String> open = own.results().stream()
                            .filter(Result::blocks)
                            .map(result -> result.checkName() + (result.day() == null ? "" : " " + result.day()))
                            .toList();
                    assertThat(own.errors()).as(story).isEmpty();
                    assertThat(open)
                            .as(story)
                            .filteredOn(failure -> !each.oracle.mayBeOpen(failure))
                            .containsExactlyInAnyOrderElementsOf(expected);
                    assertThat(own.exitCode()).as(story).isEqualTo(open.isEmpty() ? 0 : 1);
                    assertThat(view.get().stream()
                                    .filter(line -> line.startsWith(each.key + " "))
                                    .map(line -> line.substring(each.key.length() + 1)))
                            .as(story)
                            .containsExactlyInAnyOrderElementsOf(open);
                    List<Row> stored = latest.stream()
                            .filter(row -> row.getString(0).equals(each.key))
                            .toList();
                    assertThat(stored.stream().filter(row -> row.getBoolean(2)).map(row -> row.getString(1)))
                            .as(story)
                            .containsExactlyInAnyOrderElementsOf(open);
                    compareFigures(
                            lab,
                            each,
                            own,
                            stored.stream()
                                    .filter(row -> Boolean.TRUE.equals(row.get(4)))
                                    .map(row -> row.getString(1) + " " + row.get(3))
                                    .toList(),
                            complete,
                            story);
                    return Map.entry(each.key, open);
                })
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static void compareFigures(
            Lab lab, Watched each, RunSummary run, List<String> stored, LocalDate complete, String story) {
        List<String> figures = new ArrayList<>();
        double undated = 0;
        for (Row row : lab.sql("SELECT d BETWEEN '" + day(0) + "' AND '" + complete
                + "', stack(3, 'volume ' || d, n, 'null-share ' || d, nulls / n, 'total ' || d, total), n"
                + " FROM (SELECT d, double(count(*)) AS n, count_if(v IS NULL) AS nulls, double(coalesce(sum(v), 0)) AS total FROM "
                + each.table.name() + " GROUP BY d)")) {
            if (row.isNullAt(0)) {
                undated = row.getDouble(3);
            } else if (row.getBoolean(0) && row.getDouble(2) != 0) {
                figures.add(row.getString(1) + " " + row.get(2));
            }
        }
        // A run that has lost its state does not know of days that went before it.
        assertThat(stored)
                .as(story)
                .containsAll(figures)
                .filteredOn(_ -> !each.lostState)
                .isSubsetOf(figures);
        assertThat(results(run, each.key, "undated-rows").stream()
                        .mapToDouble(result -> result.observed()
                                - Double.parseDouble(result.details().getOrDefault("stray_rows", "0")))
                        .sum())
                .as(story)
                .isEqualTo(undated);
    }
}
