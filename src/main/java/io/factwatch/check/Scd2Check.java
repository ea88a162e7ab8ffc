package io.factwatch.check;

import static org.apache.spark.sql.functions.bool_or;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.struct;

import io.factwatch.common.Field;
import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.grain.Key;
import io.factwatch.grain.Proof;
import io.factwatch.grain.Suspects;
import io.factwatch.measure.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The rules of a Type 2 dimension. Each gets its own result, under the column that it is about. */
final class Scd2Check implements Check {
    private final TableConfig table;
    private final @Nullable String where;
    private final List<String> surrogateKey;
    private final List<String> naturalKey;
    private final String validFrom;
    private final @Nullable String validTo;
    private final @Nullable String current;

    Scd2Check(TableConfig table, CheckConfig config) {
        Settings settings = config.settings();
        settings.require("natural-key", "the columns that name one entity through all its versions");
        settings.require("valid-from", "the column that says when a version starts");
        this.table = table;
        where = config.where();
        surrogateKey = settings.columns("surrogate-key");
        naturalKey = settings.columns("natural-key");
        validFrom = settings.text("valid-from").orElse("");
        validTo = settings.text("valid-to").orElse(null);
        current = settings.text("current").orElse(null);
    }

    @Override
    public void verify(Target target) {
        Stream.of(surrogateKey, naturalKey, List.of(validFrom))
                .flatMap(List::stream)
                .forEach(target::field);
        Stream.of(where, currentRows(target))
                .filter(Objects::nonNull)
                .forEach(condition ->
                        target.table().rows().where(expr(condition)).schema());
        if (validTo != null) {
            overlapping(target, validTo).schema();
        }
    }

    @Override
    public boolean provesKeys() {
        return true;
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        StructType schema = evidence.table().schema();
        Uniqueness uniqueness = new Uniqueness(table, evidence);
        String rows = Sentences.filter(where);
        List<Verdict> verdicts = new ArrayList<>();
        if (!surrogateKey.isEmpty()) {
            Key key = Key.resolve(schema, surrogateKey);
            verdicts.add(rule(uniqueness.judge(key, where, rows), "surrogate-key", String.join(", ", key.names())));
        }
        Key version = Key.resolve(
                schema, Stream.concat(naturalKey.stream(), Stream.of(validFrom)).toList());
        verdicts.add(rule(uniqueness.judge(version, where, rows), "version", String.join(", ", version.names())));
        if (current != null) {
            Key key = Key.resolve(schema, naturalKey);
            String condition = currentRows(evidence);
            Proof proof = evidence.prove(key, condition);
            evidence.suspect(new Suspects(key, Scope.of(condition).filter(), null, proof.duplicates(), true));
            verdicts.add(rule(
                    uniqueness.judge(key, condition, " among its current rows" + rows, proof),
                    "one-current-row",
                    current));
        }
        if (validTo != null) {
            long keys = evidence.collect(overlapping(evidence, validTo)).get(0).getLong(0);
            String message = table.key() + " has " + (keys == 0 ? "no natural keys" : Words.count(keys, "natural key"))
                    + " " + Key.resolve(schema, naturalKey).label() + rows + " whose versions overlap in time";
            Verdict.Builder verdict = Verdict.of(keys == 0 ? Status.PASS : Status.FAIL, message)
                    .adding(keys == 0 ? null : Sentences.grain(table))
                    .offenders(keys)
                    .rows(evidence.rowCount())
                    .detail("read", "the whole table, because any two versions may overlap");
            verdicts.add(rule(verdict, "no-overlap", evidence.field(validTo).name()));
        }
        return verdicts;
    }

    private static Verdict rule(Verdict.Builder verdict, String rule, String column) {
        return verdict.about(column, null, null).detail("rule", rule).build();
    }

    /** A flag column may be a boolean, a number or a letter; anything else is taken as a condition. */
    private @Nullable String currentRows(Target target) {
        if (current == null) {
            return null;
        }
        String condition = current.matches("[\\w.]+")
                        || Field.find(target.table().schema(), current).isPresent()
                ? "lower(trim(cast(" + Sql.identifier(target.field(current).path())
                        + " AS string))) IN ('true', 't', 'yes', 'y', '1', '1.0', 'current')"
                : Sql.bracketed(current);
        return where == null ? condition : condition + " AND " + Sql.bracketed(where);
    }

    /** Counts the natural keys with a version that starts before an earlier one has ended. NULL is an open end. */
    private Dataset<Row> overlapping(Target target, String end) {
        Column entity = struct(IntStream.range(0, naturalKey.size())
                .mapToObj(part -> target.field(naturalKey.get(part)).column().as("part" + part))
                .toArray(Column[]::new));
        WindowSpec earlier = Window.partitionBy("entity")
                .orderBy(col("start"), col("end").asc_nulls_last())
                .rowsBetween(Window.unboundedPreceding(), -1);
        Column latestEnd = functions.max("end").over(earlier);
        Column overlaps = bool_or(col("end").isNull())
                .over(earlier)
                .or(latestEnd.gt(col("start")))
                .or(latestEnd.isNotNull().and(col("start").isNull()));
        return target.table()
                .rows()
                .where(Scope.of(where).filter())
                .select(
                        entity.as("entity"),
                        target.field(validFrom).column().as("start"),
                        target.field(end).column().as("end"))
                .select(col("entity"), overlaps.as("overlaps"))
                .where(col("overlaps"))
                .agg(functions.count_distinct(col("entity")));
    }
}
