package io.factwatch.benchmark.speed;

import io.factwatch.job.RunSummary;
import io.factwatch.store.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** A folder of small tables of which a tenth changes each night, beside that tenth alone. */
record WholeSchema(SparkSession spark, Path folder) {
    private static final int TABLES = Integer.getInteger("tables", 500);
    private static final int CHANGED = Math.max(1, TABLES / 10);

    void compare() throws IOException {
        OrderLines source = new OrderLines(spark, folder.resolve("source"), OrderLines.Shape.SHUFFLED, 1_000, 35, true);
        Path lake = folder.resolve("lake");
        String all = "schemas.lake.tables = \"" + lake + "\"";
        String alone = all + "\nschemas.lake.only = \"changed*\"";
        copy(source, lake, "changed", CHANGED);
        copy(source, lake, "unchanged", TABLES - CHANGED);
        source.monitor("alone", alone).run().throwIfFailed();
        Stopwatch first = new Stopwatch();
        first.time(() -> source.monitor("all", all).run()).throwIfFailed();

        Stopwatch whole = Stopwatch.cold();
        Stopwatch part = Stopwatch.cold();
        for (int night = 0; night < Stopwatch.REPETITIONS; night++) {
            source.loadDay();
            copy(source, lake, "changed", CHANGED);
            RunSummary ours = whole.time(() -> source.monitor("all", all).run()).throwIfFailed();
            RunSummary theirs =
                    part.time(() -> source.monitor("alone", alone).run()).throwIfFailed();
            Stopwatch.requireSame(
                    PlainSql.Answer.of(ours, "lake.changed0"), PlainSql.Answer.of(theirs, "lake.changed0"));
            Stopwatch.requireSame(
                    ours.failures().stream()
                            .filter(result -> result.checkName().equals("volume"))
                            .map(Result::tableName)
                            .distinct()
                            .count(),
                    (long) TABLES - CHANGED);
        }
        Stopwatch.print(
                "`run` on a folder of " + TABLES + " tables, " + CHANGED + " of them changed",
                whole,
                "the changed ones alone",
                part.median(),
                String.format(
                        Locale.ROOT,
                        "%.0f ms for each unchanged table; first run %s",
                        1000 * (whole.median() - part.median()) / (TABLES - CHANGED),
                        first));
    }

    private static void copy(OrderLines source, Path lake, String name, int copies) throws IOException {
        for (int number = 0; number < copies; number++) {
            FileUtils.copyDirectory(
                    source.folder().toFile(), lake.resolve(name + number).toFile());
        }
    }
}
