package io.factwatch.delta;

import io.factwatch.common.Field;
import io.factwatch.common.Lazy;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Rows that a write would add or remove. One read gives their number and their bounds. */
public final class RowSet {
    private final Dataset<Row> rows;
    private final boolean empty;
    private final List<Field> usual;
    private final Lazy<List<Region.Box>> usualBoxes;

    /** {@code fields} are those whose bounds are likely to be asked for, the day's first. */
    public RowSet(Dataset<Row> rows, List<Field> fields) {
        this(rows, fields, false);
    }

    private RowSet(Dataset<Row> rows, List<Field> fields, boolean empty) {
        this.rows = rows;
        this.empty = empty;
        usual = present(fields);
        usualBoxes = new Lazy<>(() -> read(usual));
    }

    /** None of these rows, which is known without a query. */
    public static RowSet none(Dataset<Row> rows) {
        return new RowSet(rows.limit(0), List.of(), true);
    }

    public Dataset<Row> rows() {
        return rows;
    }

    public long count() {
        return usualBoxes.get().stream().mapToLong(Region.Box::rows).sum();
    }

    /** True of every row that agrees with one of these on the fields. */
    public Column conditionOn(List<Field> fields) {
        return region(fields).conditionOn(fields);
    }

    public Region region(List<Field> fields) {
        Region region = new Region();
        addTo(region, fields);
        return region;
    }

    /** Whether it is certain that no row has a NULL in these fields. */
    public boolean hasNoNullIn(List<Field> fields) {
        return boxes(fields).stream()
                .allMatch(box ->
                        fields.stream().map(box.bounds()::get).allMatch(bounds -> bounds != null && !bounds.nulls()));
    }

    void addTo(Region region, List<Field> fields) {
        region.addAsOneFile(boxes(fields));
    }

    private List<Region.Box> boxes(List<Field> fields) {
        List<Field> wanted = present(fields);
        return usual.containsAll(wanted) ? usualBoxes.get() : read(wanted);
    }

    private List<Field> present(List<Field> fields) {
        List<Field> own = Field.all(rows.schema());
        return Bounds.supported(fields).stream().filter(own::contains).toList();
    }

    private List<Region.Box> read(List<Field> fields) {
        return empty ? List.of() : RowBounds.byDay(rows, fields);
    }
}
