package io.factwatch.profile;

import io.factwatch.common.Location;
import io.factwatch.common.Sql;
import io.factwatch.config.ConfigFile;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Turns what a user names into tables: a schema or a folder stands for all that it holds. */
public final class TableFinder {
    private TableFinder() {}

    public static List<Location> expand(SparkSession spark, List<String> names) {
        return names.stream()
                .map(ConfigFile::typedLocation)
                .flatMap(location -> {
                    List<Location> inside = inside(spark, location);
                    return inside.isEmpty() ? Stream.of(location) : inside.stream();
                })
                .distinct()
                .toList();
    }

    private static List<Location> inSchema(SparkSession spark, Location schema) {
        if (Sql.nameParts(schema.value()).size() > 2
                || spark.catalog().tableExists(schema.sql())
                || !spark.catalog().databaseExists(schema.sql())) {
            return List.of();
        }
        return Listing.namesIn(spark, schema).stream().map(schema::member).toList();
    }

    private static List<Location> inFolder(SparkSession spark, Location folder) {
        return Listing.of(spark, folder, name -> false, name -> false).stream()
                .filter(entry ->
                        entry.kind() != Listing.Kind.STORE && !entry.name().isEmpty())
                .map(entry -> folder.member(entry.name()))
                .toList();
    }

    private static List<Location> inside(SparkSession spark, Location place) {
        try {
            return place.isPath() ? inFolder(spark, place) : inSchema(spark, place);
        } catch (Exception | LinkageError notListable) {
            // Spark Connect cannot list folders; opening the place as a table then says what is wrong with it.
            return List.of();
        }
    }
}
