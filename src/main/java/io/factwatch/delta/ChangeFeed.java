package io.factwatch.delta;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.when;

import io.factwatch.common.Attempt;
import io.factwatch.common.Field;
import io.factwatch.common.Sql;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** The very rows that some commits added and removed, from the table's change data feed. */
public final class ChangeFeed {
    private static final String TYPE = "_change_type";
    private static final String INSERT = "insert";
    private static final String DELETE = "delete";
    private static final String BEFORE = "update_preimage";
    private static final String AFTER = "update_postimage";

    private final Dataset<Row> feed;
    private final StructType schema;
    private final long since;

    /** The first of the bounded fields, which is the day's, if it is a time. */
    private final List<Field> time;

    private final Map<String, List<Region.Box>> boxes;

    private ChangeFeed(
            Dataset<Row> feed, StructType schema, long since, List<Field> time, Map<String, List<Region.Box>> boxes) {
        this.time = time;
        this.feed = feed;
        this.schema = schema;
        this.since = since;
        this.boxes = boxes;
    }

    /**
     * The changes that a feed shows, if it can be read, has the table's columns, and holds as many rows as its commits
     * say that they changed.
     */
    static Optional<Changes.Known> read(
            Supplier<Dataset<Row>> source, StructType schema, long since, RowCounts expected, List<Field> fields) {
        return Attempt.of(source)
                .map(feed -> Optional.of(feed)
                        .filter(rows -> readsLike(rows.schema(), schema))
                        .map(rows -> new ChangeFeed(
                                rows,
                                schema,
                                since,
                                fields.stream()
                                        .limit(1)
                                        .filter(field -> field.kind().isTemporal())
                                        .toList(),
                                RowBounds.byKind(rows, col(TYPE), fields))))
                .value()
                .flatMap(Function.identity())
                .map(ChangeFeed::changes)
                .filter(known -> expected.equals(
                        new RowCounts(known.added().rows(), known.removed().rows())));
    }

    /** A table pads its CHAR columns as they are read, and a feed may not. */
    private static boolean readsLike(StructType feed, StructType table) {
        return Arrays.stream(table.fields())
                .allMatch(column -> !column.metadata().json().contains("\"char(")
                        && feed.apply(column.name())
                                .dataType()
                                .catalogString()
                                .equals(column.dataType().catalogString()));
    }

    private Changes.Known changes() {
        return new Changes.Known(since, region(INSERT, AFTER), region(DELETE, BEFORE), List.of(), this, null);
    }

    private Region region(String... types) {
        Region region = new Region();
        Arrays.stream(types).forEach(type -> region.addAsOneFile(boxes.getOrDefault(type, List.of())));
        return region;
    }

    /** Rows that came, and updated rows as they became. A later commit may have removed one again. */
    public Dataset<Row> gained() {
        return rows(INSERT, AFTER);
    }

    /** Rows that went, and updated rows as they were. */
    public Dataset<Row> lost() {
        return rows(DELETE, BEFORE);
    }

    private Dataset<Row> rows(String... types) {
        return feed.where(col(TYPE).isin((Object[]) types))
                .select(Arrays.stream(schema.fieldNames())
                        .map(name -> col(Sql.identifier(name)))
                        .toArray(Column[]::new));
    }

    /**
     * The changes to the keys of the rows that meet a condition. Updates are left out if, taken together, they keep every
     * key with its day as often as it was there.
     */
    public Changes.Known changesTo(List<Field> key, Column day, Column condition) {
        if (!boxes.containsKey(AFTER) && !boxes.containsKey(BEFORE)) {
            return changes();
        }
        List<Field> unchanged = Stream.concat(key.stream(), time.stream()).toList();
        List<Column> columns = Stream.concat(unchanged.stream().map(Field::column), Stream.of(day))
                .toList();
        Column[] values = IntStream.range(0, columns.size())
                .mapToObj(index -> columns.get(index).as("factwatch_part" + index))
                .toArray(Column[]::new);
        // The condition may fail on a row that has been corrected since.
        boolean kept = Attempt.of(() -> feed.where(col(TYPE).isin(BEFORE, AFTER))
                        .where(condition)
                        .groupBy(values)
                        .agg(functions
                                .sum(when(col(TYPE).equalTo(AFTER), 1).otherwise(-1))
                                .as("net"))
                        .where(col("net").notEqual(0))
                        .isEmpty())
                .value()
                .orElse(false);
        if (!kept) {
            return changes();
        }
        // An update may have moved a new row out of its bounds on any other column.
        List<Region.Box> inserted = boxes.getOrDefault(INSERT, List.of()).stream()
                .map(box -> box.on(unchanged))
                .toList();
        return new ChangeFeed(
                        feed.where(col(TYPE).isin(INSERT, DELETE)),
                        schema,
                        since,
                        time,
                        Map.of(INSERT, inserted, DELETE, boxes.getOrDefault(DELETE, List.of())))
                .changes();
    }
}
