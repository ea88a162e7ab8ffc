package io.factwatch.diagnosis;

import static java.util.stream.Collectors.toMap;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.xxhash64;

import io.factwatch.check.Part;
import io.factwatch.common.ColumnNames;
import io.factwatch.common.Field;
import io.factwatch.common.Parallel;
import io.factwatch.common.ValueKind;
import io.factwatch.common.Words;
import io.factwatch.delta.Snapshot;
import io.factwatch.delta.WholeNumbers;
import io.factwatch.grain.Duplicates;
import io.factwatch.grain.Key;
import io.factwatch.grain.Suspects;
import io.factwatch.measure.DayColumn;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** The cause, days, cost and commit of some duplicates. */
public final class DuplicateDiagnosis {
    /** Up to this size, whole rows are read from any day; above it, only from the worst few. */
    private static final long SMALL_TABLE = 5_000_000;

    private static final int GROUPS_OF_A_LARGE_TABLE = 3;
    private static final int LEAST_KEYS_OF_A_LARGE_DAY = 10;
    private static final int MOST_KEYS = 400;
    private static final int MOST_ROWS = 20_000;
    private static final int MOST_COLUMNS = 250;
    private static final int DAYS_NAMED = 3;
    private static final int DAYS_LISTED = 60;
    private static final double WHOLE_DAY = 0.9;

    private final Snapshot table;
    private final @Nullable DayColumn day;
    private final @Nullable String loadedAt;
    private final List<Field> sums;

    public DuplicateDiagnosis(Snapshot table, @Nullable DayColumn day, @Nullable String loadedAt, List<String> sums) {
        this.table = table;
        this.day = day;
        this.loadedAt = loadedAt;
        this.sums = sums.stream()
                .flatMap(name -> Field.find(table.schema(), name).stream())
                .filter(field -> field.kind().isNumeric())
                .toList();
    }

    /** {@code cleanVersion} is the last version on which the check passed, if there is one. */
    public Diagnosis of(Suspects suspects, @Nullable Long cleanVersion) {
        Column suspected = suspects.rows().and(pruning(suspects));
        Spread spread = Spread.read(
                table.rows().where(suspected), suspects, day == null ? lit(DayColumn.UNDATED) : day.number(), sums);
        if (spread.groups().isEmpty()) {
            return new Diagnosis("Unclear", Map.of("cause", "unclear"));
        }
        List<Spread.Group> chosen = spread.groups().stream()
                .limit(table.count() <= SMALL_TABLE ? MOST_KEYS : GROUPS_OF_A_LARGE_TABLE)
                .toList();
        Object[] fingerprints = chosen.stream()
                .flatMap(group -> group.fingerprints().stream().limit(Math.max(1, MOST_KEYS / chosen.size())))
                .toArray();
        Column examined = (day == null ? suspected : suspects.rows().and(day.select(Spread.daysOf(chosen))))
                .and(suspects.key().fingerprint().isin(fingerprints));
        // A feed with a floor of duplicates always has some, so there the commit is the one that brought most.
        long least = suspects.day() == null ? 1 : fingerprints.length / 2 + 1;
        Supplier<Optional<Diagnosis>> commit = Parallel.start(() -> FirstBadCommit.find(
                table,
                cleanVersion,
                rows -> rows.where(examined)
                                .groupBy(suspects.key().fingerprint().as("fingerprint"))
                                .count()
                                .where(col("count").gt(1))
                                .collectAsList()
                                .size()
                        >= least));

        Copies copies = copies(table.rows().where(examined), suspects.key());
        Diagnosis cause = copies.cause();
        boolean replay = "replay".equals(cause.details().get("cause"));
        if (suspects.currentVersions() && !replay) {
            cause = new Diagnosis(
                    "likely a new version did not close the one before: the current rows differ from each other",
                    Map.of("cause", "version_left_open"));
        } else if (replay || "unclear".equals(cause.details().get("cause"))) {
            cause = wholeDays(spread, suspects, copies).orElse(cause);
        }
        return Stream.of(
                        Optional.of(cause),
                        commit.get(),
                        suspects.day() == null ? days(spread) : Optional.<Diagnosis>empty(),
                        overstated(spread))
                .flatMap(Optional::stream)
                .reduce(Diagnosis::and)
                .orElseThrow();
    }

    /** Where every duplicated key is known by value, Delta can skip the files that hold none. */
    private Column pruning(Suspects suspects) {
        List<Duplicates.Sample> samples = suspects.found().samples();
        Field first = suspects.key().fields().get(0);
        if (samples.size() != suspects.found().keys()
                || first.kind() != ValueKind.INTEGER
                || samples.stream().anyMatch(sample -> sample.values().get(0) == null)) {
            return lit(true);
        }
        return WholeNumbers.oneOf(
                table.rows(),
                first,
                samples.stream()
                        .map(sample -> Long.valueOf(sample.values().get(0)))
                        .distinct()
                        .toList());
    }

    private Copies copies(Dataset<Row> rows, Key key) {
        List<Field> fields = Field.all(table.schema()).stream()
                .filter(field -> field.path().size() == 1 && !key.fields().contains(field))
                .limit(MOST_COLUMNS)
                .toList();
        List<Copies.Trait> traits = fields.stream()
                .map(field -> new Copies.Trait(field.name(), role(field)))
                .toList();
        Column[] numbers = fields.stream()
                .map(field -> switch (field.kind()) {
                    case INTEGER -> coalesce(field.column().cast("long"), lit(Long.MIN_VALUE));
                    case OTHER -> xxhash64(field.column().cast("string"));
                    default -> xxhash64(field.column());
                })
                .toArray(Column[]::new);
        Map<Long, List<long[]>> byKey = new TreeMap<>();
        for (Row row : rows.select(key.fingerprint(), array(numbers).cast("array<long>"))
                .limit(MOST_ROWS)
                .collectAsList()) {
            byKey.computeIfAbsent(row.getLong(0), unused -> new ArrayList<>())
                    .add(row.<Long>getList(1).stream().mapToLong(value -> value).toArray());
        }
        return new Copies(
                traits,
                byKey.values().stream().filter(copies -> copies.size() > 1).toList());
    }

    private Copies.Role role(Field field) {
        if (field.name().equalsIgnoreCase(loadedAt) || ColumnNames.tellsOfLoading(field.name())) {
            return Copies.Role.LOAD;
        }
        if (sums.contains(field) || ColumnNames.isAmount(field)) {
            return Copies.Role.AMOUNT;
        }
        return switch (field.kind()) {
            case TIMESTAMP, TIMESTAMP_NTZ -> Copies.Role.TIME;
            case INTEGER -> Copies.Role.NUMBER;
            default -> Copies.Role.OTHER;
        };
    }

    /** A rerun that did not replace its slice leaves every row of a day twice, and most duplicates on such days. */
    private Optional<Diagnosis> wholeDays(Spread spread, Suspects suspects, Copies copies) {
        List<Spread.Group> within = spread.groups().stream()
                .filter(group -> group.firstDay() == group.lastDay() && group.firstDay() != DayColumn.UNDATED)
                .filter(group ->
                        table.count() <= SMALL_TABLE || group.keys() * spread.scale() >= LEAST_KEYS_OF_A_LARGE_DAY)
                .limit(DAYS_LISTED)
                .toList();
        if (day == null || within.isEmpty()) {
            return Optional.empty();
        }
        Map<Integer, Long> sizes = table
                .rows()
                .where(suspects.rows().and(day.select(Spread.daysOf(within))))
                .groupBy(day.number().as("day"))
                .count()
                .collectAsList()
                .stream()
                .collect(toMap(row -> row.getInt(0), row -> row.getLong(1)));
        List<Spread.Group> whole = within.stream()
                .filter(group -> group.rows() * spread.scale() >= WHOLE_DAY * sizes.getOrDefault(group.firstDay(), 0L))
                .toList();
        if (2 * whole.stream().mapToLong(Spread.Group::keys).sum()
                <= spread.groups().stream().mapToLong(Spread.Group::keys).sum()) {
            return Optional.empty();
        }
        return Optional.of(new Diagnosis(
                "likely a load that ran twice: the whole of "
                        + Words.list(dates(Spread.daysOf(whole)), DAYS_NAMED) + " is there more than once ("
                        + copies.multiplicity() + ")",
                Map.of("cause", "day_loaded_twice")));
    }

    private static Optional<Diagnosis> days(Spread spread) {
        List<String> days = dates(Spread.daysOf(spread.groups()));
        if (days.isEmpty()) {
            return Optional.empty();
        }
        String where = days.size() <= DAYS_NAMED
                ? String.join(", ", days)
                : days.get(0) + " to " + days.get(days.size() - 1) + " (" + Words.count(days.size(), "day") + ")";
        return Optional.of(new Diagnosis(
                (spread.isExact() ? "they are dated " : "a sample of them is dated ") + where,
                Map.of(
                        "days_affected",
                        Words.list(days, DAYS_LISTED),
                        "days_affected_count",
                        String.valueOf(days.size()))));
    }

    private Optional<Diagnosis> overstated(Spread spread) {
        return IntStream.range(0, sums.size())
                .mapToObj(index -> new Diagnosis(
                        Part.EFFECT,
                        "the total " + sums.get(index).name() + " is overstated by "
                                + (spread.isExact() ? "" : "about ") + Words.number(spread.overstated(index)),
                        Map.of(
                                "overstated_" + sums.get(index).name(),
                                BigDecimal.valueOf(spread.overstated(index))
                                        .round(new MathContext(12))
                                        .stripTrailingZeros()
                                        .toPlainString())))
                .reduce(Diagnosis::and);
    }

    private static List<String> dates(NavigableSet<Integer> days) {
        return days.tailSet(DayColumn.UNDATED, false).stream()
                .map(each -> LocalDate.ofEpochDay(each).toString())
                .toList();
    }
}
