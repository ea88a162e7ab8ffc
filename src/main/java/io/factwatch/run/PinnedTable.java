package io.factwatch.run;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.unix_date;
import static org.apache.spark.sql.functions.when;

import io.factwatch.baseline.Holidays;
import io.factwatch.baseline.QuietDays;
import io.factwatch.check.Target;
import io.factwatch.common.Attempt;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.Lazy;
import io.factwatch.common.Location;
import io.factwatch.common.Sql;
import io.factwatch.common.UsageException;
import io.factwatch.common.ValueKind;
import io.factwatch.config.Policy;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Changes;
import io.factwatch.delta.PendingWrite;
import io.factwatch.delta.Snapshot;
import io.factwatch.grain.Key;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.lifecycle.TableIdentity;
import io.factwatch.measure.DayColumn;
import io.factwatch.measure.Offenders;
import io.factwatch.store.TableState;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A monitored table at one version, with what its checks share. Nothing is opened until it is asked for. */
public final class PinnedTable implements Target {
    private static final int MOST_QUIET_DAYS = 100_000;
    private static final int TIME_COLUMNS_TRACKED = 2;

    private final SparkSession spark;
    private final TableConfig config;
    private final boolean measured;
    private final LocalDate today;
    private final Lazy<Snapshot> snapshot;
    private final Lazy<Optional<DayColumn>> day;
    private final Lazy<QuietDays> quietDays = new Lazy<>(this::readQuietDays);
    private final Map<Location, Lazy<Snapshot>> others = new ConcurrentHashMap<>();
    private final Map<String, Lazy<Changes>> changes = new ConcurrentHashMap<>();

    /** {@code measured} says whether the job has a shared scan. */
    public PinnedTable(SparkSession spark, TableConfig config, boolean measured) {
        this(spark, config, measured, LocalDate.now(config.policy().zone()));
    }

    /** For a job that looks for what changed. */
    public PinnedTable(SparkSession spark, TableConfig config, Execution run) {
        this(
                spark,
                config,
                run.kind() != JobKind.SCAN,
                run.day() == null ? run.today(config) : run.day().plusDays(1));
    }

    private PinnedTable(SparkSession spark, TableConfig config, boolean measured, LocalDate today) {
        this(spark, config, measured, today, () -> {
            Snapshot opened = Snapshot.open(spark, config.table(), today);
            // A log that cannot be read is a fault of opening the table, which each of its checks reports.
            opened.bookmark();
            return opened;
        });
    }

    private PinnedTable(
            SparkSession spark, TableConfig config, boolean measured, LocalDate today, Supplier<Snapshot> opening) {
        this.today = today;
        this.spark = spark;
        this.config = config;
        this.measured = measured;
        snapshot = new Lazy<>(opening);
        day = new Lazy<>(() -> Optional.ofNullable(config.day())
                .map(name -> DayColumn.resolve(table(), name, config.policy().zone())));
    }

    /** The table as a write would leave it. */
    public PinnedTable after(PendingWrite write) {
        return new PinnedTable(spark, config, measured, today, () -> table().after(write));
    }

    /** The same version under other settings. */
    PinnedTable under(TableConfig other) {
        return new PinnedTable(spark, other, measured, today, this::table);
    }

    /** Whether another run has stored a version that this one, pinned before the state was read, does not reach. */
    public boolean isBehind(TableState state) {
        Bookmark seen = TableIdentity.of(state, config).bookmark();
        return seen != null && !has(Snapshot::reaches, seen);
    }

    /** Throws if the store knows its key as another table. */
    void requireKnownTo(TableState state) {
        TableIdentity identity = TableIdentity.of(state, config);
        Bookmark seen = identity.bookmark();
        // A table that was moved or renamed still has the commit that was last seen.
        if (!identity.isFor(config) && (seen == null || !has(Snapshot::follows, seen))) {
            throw new UsageException("The store knows " + config.key() + " as " + identity.location()
                    + ", but the config now says " + config.table()
                    + ". Give the table another key, or start its history afresh with: accept --table "
                    + config.key().replaceFirst("\\..*", "")
                    + " --reason TEXT");
        }
    }

    public TableConfig config() {
        return config;
    }

    @Override
    public Snapshot table() {
        return snapshot.get();
    }

    /** Empty if the table cannot be opened, which each of its checks then reports. */
    public Optional<Snapshot> tryOpen() {
        return Attempt.of(this::table).value();
    }

    /** Whether the table can be opened, and its log shows it to be in this relation to a version that was seen. */
    boolean has(BiPredicate<Snapshot, Bookmark> relation, Bookmark seen) {
        return Attempt.of(() -> relation.test(table(), seen)).value().orElse(false);
    }

    @Override
    public Optional<DayColumn> day() {
        return day.get();
    }

    /** Empty also if the day cannot be resolved, which the checks that need it report. */
    public Optional<DayColumn> usableDay() {
        return Attempt.of(this::day).value().flatMap(found -> found);
    }

    @Override
    public Column rowFingerprint() {
        StructType schema = table().schema();
        Column whole = Offenders.fingerprint(Arrays.stream(schema.fields())
                .filter(column -> column.equals(schema.fields()[0])
                        || !(column.name().equalsIgnoreCase(config.loadedAt()) || Offenders.isLoadTime(column)))
                .map(column -> col(Sql.identifier(column.name()))));
        return Attempt.of(() -> Key.resolve(schema, config.grain()))
                .value()
                .filter(key -> !key.fields().isEmpty() && key.isHashable())
                .map(key -> when(key.anyPartNull(), whole).otherwise(key.fingerprint()))
                .orElse(whole);
    }

    @Override
    public boolean isMeasuredByDay() {
        return measured && usableDay().isPresent();
    }

    @Override
    public Snapshot open(Location location) {
        if (location.identity().equals(config.table().identity())) {
            return table();
        }
        return others.computeIfAbsent(location, unused -> new Lazy<>(() -> Snapshot.open(spark, location, today)))
                .get();
    }

    QuietDays quietDays() {
        return quietDays.get();
    }

    /** The columns that Delta is likely to prune by, the day's first, and then {@code more}. */
    public List<Field> boundedFields(List<Field> more) {
        StructType schema = table().schema();
        return Stream.of(
                        usableDay().map(DayColumn::fields).orElse(List.of()).stream(),
                        Stream.concat(config.grain().stream(), Stream.ofNullable(config.loadedAt()))
                                .flatMap(name -> Field.find(schema, name).stream()),
                        Field.all(schema).stream()
                                .filter(field -> field.kind().isTemporal())
                                .limit(TIME_COLUMNS_TRACKED),
                        more.stream())
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }

    /** What changed since a bookmark, with bounds on the {@link #boundedFields}. */
    Changes changesSince(@Nullable Bookmark bookmark, List<Field> more) {
        List<Field> fields = boundedFields(more);
        String id = Json.digest(bookmark, fields.stream().map(Field::name).toList());
        return changes.computeIfAbsent(id, unused -> new Lazy<>(() -> table().changesSince(bookmark, fields)))
                .get();
    }

    private QuietDays readQuietDays() {
        Policy policy = config.policy();
        Set<LocalDate> listed = new HashSet<>(policy.quietDays());
        Location source = policy.quietDaysTable();
        if (source != null) {
            Dataset<Row> rows = Snapshot.readCurrent(spark, source);
            Field date = Field.all(rows.schema()).stream()
                    .filter(field -> field.kind() == ValueKind.DATE)
                    .findFirst()
                    .orElseThrow(() ->
                            new FactwatchException("the quiet-days-table " + source + " has no column of type date"));
            rows.where(date.column().isNotNull())
                    .select(unix_date(date.column()))
                    .distinct()
                    .limit(MOST_QUIET_DAYS)
                    .collectAsList()
                    .forEach(row -> listed.add(LocalDate.ofEpochDay(row.getInt(0))));
        }
        QuietDays named = date -> listed.contains(date) ? Optional.of("listed as quiet") : Optional.empty();
        return policy.holidays() == null
                ? named
                : Holidays.of(policy.holidays()).or(named);
    }
}
