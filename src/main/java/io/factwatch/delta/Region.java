package io.factwatch.delta;

import static java.util.stream.Collectors.toSet;
import static org.apache.spark.sql.functions.lit;

import io.factwatch.common.Field;
import io.factwatch.common.Times;
import io.factwatch.common.ValueKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;

/** A set of rows described by values: a union of boxes, each with bounds on some columns. */
public final class Region {
    private static final int MOST_BOXES_HELD = 4_096;
    private static final int MOST_BOXES_IN_A_CONDITION = 8;

    private List<Map<Field, Bounds>> boxes = new ArrayList<>();

    private long files;
    private long rows;

    /** The bounds of one file. Without any, it stands for every row. */
    record Box(Map<Field, Bounds> bounds, long rows) {
        /** A guess for a file that does not say. */
        static final long USUAL_ROWS = 5_000_000;

        /** With bounds on these fields alone. */
        Box on(List<Field> fields) {
            Map<Field, Bounds> kept = new HashMap<>(bounds);
            kept.keySet().retainAll(fields);
            return new Box(kept, rows);
        }

        static Box unbounded(long files) {
            return new Box(Map.of(), files * USUAL_ROWS);
        }
    }

    void add(Box file) {
        files++;
        include(file);
    }

    void addAsOneFile(List<Box> parts) {
        addAsFiles(1, parts);
    }

    void addAsFiles(long count, List<Box> parts) {
        files += parts.isEmpty() ? 0 : count;
        parts.forEach(this::include);
    }

    private void include(Box part) {
        rows += part.rows();
        Map<Field, Bounds> box = part.bounds();
        boxes.add(box);
        if (boxes.size() > MOST_BOXES_HELD) {
            boxes = merged(boxes, List.copyOf(box.keySet()), MOST_BOXES_HELD / 2);
        }
    }

    /** How many files it was made from, as a hint of size. */
    public long files() {
        return files;
    }

    /** About how many rows those files hold. */
    public long rows() {
        return rows;
    }

    public boolean isEmpty() {
        return boxes.isEmpty();
    }

    /** The bounds of one column in every box, or nothing if a box leaves it open. */
    public Optional<List<Bounds>> boundsOf(Field field) {
        return boxes.stream().allMatch(box -> box.containsKey(field))
                ? Optional.of(boxes.stream()
                        .map(box -> Objects.requireNonNull(box.get(field)))
                        .distinct()
                        .toList())
                : Optional.empty();
    }

    /** Whether a box reaches over more than so many days of a field with a time. */
    boolean hasBoxLongerThan(long days, Field field) {
        long length = field.kind() == ValueKind.DATE ? days : days * Times.MICROS_PER_DAY;
        return boundsOf(field).stream()
                .flatMap(List::stream)
                .anyMatch(bounds ->
                        bounds.min() instanceof Long min && bounds.max() instanceof Long max && max - min > length);
    }

    /** True of every row of the region. */
    public Column condition() {
        return conditionOn(boxes.stream()
                .flatMap(box -> box.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing((Field field) -> !field.kind().isTemporal())
                        .thenComparing(Field::name))
                .toList());
    }

    /** True of every row that agrees with a row of the region on these columns. */
    public Column conditionOn(List<Field> fields) {
        Column any = lit(false);
        for (Map<Field, Bounds> box : merged(boxes, fields, MOST_BOXES_IN_A_CONDITION)) {
            Column all = lit(true);
            for (Field field : fields) {
                Bounds bounds = box.get(field);
                all = bounds == null ? all : all.and(bounds.condition(field));
            }
            any = any.or(all);
        }
        return any;
    }

    /** At most {@code most} boxes that cover the given ones, joining those that lie closest on the first field. */
    private static List<Map<Field, Bounds>> merged(List<Map<Field, Bounds>> boxes, List<Field> fields, int most) {
        Function<Map<Field, Bounds>, Bounds> lead =
                box -> fields.isEmpty() ? Bounds.ONLY_NULL : box.getOrDefault(fields.get(0), Bounds.ONLY_NULL);
        List<Map<Field, Bounds>> sorted = boxes.stream()
                .sorted((left, right) ->
                        Bounds.compare(lead.apply(left).min(), lead.apply(right).min()))
                .toList();
        double[] gaps = new double[sorted.size()];
        Bounds reached = Bounds.ONLY_NULL;
        for (int index = 0; index < gaps.length; index++) {
            Bounds next = lead.apply(sorted.get(index));
            gaps[index] = reached.max() instanceof Long end && next.min() instanceof Long start
                    ? (double) start - (double) end - 1
                    : Bounds.compare(next.min(), reached.max()) > 0 ? 1 : 0;
            reached = reached.hull(next);
        }
        Set<Integer> cuts = IntStream.range(1, gaps.length)
                .filter(index -> gaps[index] > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> -gaps[index]))
                .limit(most - 1L)
                .collect(toSet());
        List<Map<Field, Bounds>> merged = new ArrayList<>();
        for (int index = 0; index < gaps.length; index++) {
            Map<Field, Bounds> box = sorted.get(index);
            merged.add(index == 0 || cuts.contains(index) ? box : hull(merged.remove(merged.size() - 1), box));
        }
        return merged;
    }

    private static Map<Field, Bounds> hull(Map<Field, Bounds> left, Map<Field, Bounds> right) {
        Map<Field, Bounds> hull = new HashMap<>();
        left.forEach((field, bounds) -> {
            Bounds other = right.get(field);
            if (other != null) {
                hull.put(field, bounds.hull(other));
            }
        });
        return hull;
    }
}
