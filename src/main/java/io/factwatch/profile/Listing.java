package io.factwatch.profile;

import static java.util.stream.Collectors.toSet;

import io.factwatch.common.Attempt;
import io.factwatch.common.Errors;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Location;
import io.factwatch.common.Parallel;
import io.factwatch.config.StoreConfig;
import io.factwatch.delta.Snapshot;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;

/** What a folder or a catalog schema holds. */
public final class Listing {
    /** What stands under a name. */
    public enum Kind {
        DELTA,
        /** A view, or a table of another format. */
        OTHER,
        /** A table of a Factwatch store, which holds results and no facts. */
        STORE,
        PASSED_OVER,
        /** A folder that may hold tables. */
        UNLISTABLE
    }

    /** A table's name in its schema, or its path from the folder on. */
    public record Entry(String name, Kind kind) {}

    private static final int TABLES_AT_ONCE = 8;
    private static final Pattern STORE_NAME = Pattern.compile("(.*/)?(" + String.join("|", StoreConfig.TABLES) + ")");

    private Listing() {}

    /**
     * Throws if the place cannot be listed.
     *
     * @param known the names that are taken for Delta tables without a query
     */
    public static List<Entry> of(
            SparkSession spark, Location place, Predicate<String> passedOver, Predicate<String> known) {
        Set<String> views = place.isPath() ? Set.of() : viewsIn(spark, place);
        List<Entry> entries = place.isPath()
                ? inFolder(spark, place, passedOver)
                : Parallel.map(
                        namesIn(spark, place),
                        TABLES_AT_ONCE,
                        name -> new Entry(
                                name,
                                passedOver.test(name)
                                        ? Kind.PASSED_OVER
                                        : !views.contains(name)
                                                        && (known.test(name) || mayBeDelta(spark, place.member(name)))
                                                ? Kind.DELTA
                                                : Kind.OTHER));
        return entries.stream()
                .map(entry -> entry.kind == Kind.DELTA
                                && STORE_NAME.matcher(entry.name).matches()
                                && !known.test(entry.name)
                                && (isOfStore(spark, place.member(entry.name))
                                        || isOfHalfMadeStore(spark, place, entry.name, entries))
                        ? new Entry(entry.name, Kind.STORE)
                        : entry)
                .toList();
    }

    static List<String> namesIn(SparkSession spark, Location schema) {
        return spark.sql("SHOW TABLES IN " + schema.sql()).collectAsList().stream()
                .filter(row -> !row.<Boolean>getAs("isTemporary"))
                .map(row -> row.<String>getAs("tableName"))
                .sorted()
                .toList();
    }

    /** A known table may have been replaced by a view. Not every catalog can list them. */
    private static Set<String> viewsIn(SparkSession spark, Location schema) {
        return Attempt.of(() -> spark.sql("SHOW VIEWS IN " + schema.sql()).collectAsList().stream()
                        .filter(row -> !row.<Boolean>getAs("isTemporary"))
                        .map(row -> row.<String>getAs("viewName"))
                        .collect(toSet()))
                .value()
                .orElse(Set.of());
    }

    private static List<Entry> inFolder(SparkSession spark, Location folder, Predicate<String> passedOver) {
        try {
            return new FolderSearch(spark, folder, passedOver).entries();
        } catch (FileNotFoundException e) {
            throw new FactwatchException("there is no such folder", e);
        } catch (IOException e) {
            throw new FactwatchException(Errors.describe(e), e);
        } catch (LinkageError | UnsupportedOperationException e) {
            throw new FactwatchException("a folder cannot be listed over Spark Connect; name a catalog schema", e);
        }
    }

    /** One that cannot be described may be a broken Delta table, and opening it will say so. */
    private static boolean mayBeDelta(SparkSession spark, Location table) {
        return Attempt.of(() -> spark.sql("DESCRIBE TABLE EXTENDED " + table.sql()).collectAsList().stream()
                        .dropWhile(row -> !row.getString(0).startsWith("# Detailed"))
                        .anyMatch(row ->
                                row.getString(0).equals("Provider") && "delta".equalsIgnoreCase(row.getString(1))))
                .value()
                .orElse(true);
    }

    /** A table that is being created has no properties yet, so only its neighbours tell. */
    private static boolean isOfHalfMadeStore(SparkSession spark, Location place, String name, List<Entry> entries) {
        String folder = name.substring(0, name.lastIndexOf('/') + 1);
        return entries.containsAll(
                        List.of(new Entry(folder + "metrics", Kind.DELTA), new Entry(folder + "state", Kind.DELTA)))
                && !folder.isEmpty()
                && Attempt.of(() -> Snapshot.readCurrent(spark, place.member(name)))
                        .failure()
                        .isPresent();
    }

    private static boolean isOfStore(SparkSession spark, Location table) {
        return Attempt.of(() -> spark.sql("SHOW TBLPROPERTIES " + table.sql()).collectAsList().stream()
                        .anyMatch(row -> row.getString(0).equals(StoreConfig.FORMAT_PROPERTY)))
                .value()
                .orElse(false);
    }
}
