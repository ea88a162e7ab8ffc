package io.factwatch.cli;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;

import io.factwatch.check.Watchlist;
import io.factwatch.common.Errors;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Sql;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.ConfigFile;
import io.factwatch.job.ConfigSource;
import io.factwatch.store.Store;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        description = "Runs Spark SQL statements, parted by semicolons, and prints the rows of the last.")
final class SqlCommand extends BaseCommand {
    private static final int MOST_ROWS_AS_TEXT = 1_000;

    @Parameters(arity = "0..1", paramLabel = "STATEMENT", description = "The SQL.")
    private @Nullable String statement;

    @Option(names = "--file", paramLabel = "FILE", description = "Read the SQL from this file.")
    private @Nullable Path file;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Brings metrics, metrics_latest, open_failures and duplicate_keys into scope.")
    private @Nullable String config;

    @Mixin
    private final Format format = new Format();

    @Override
    public Integer call() {
        if ((statement == null) == (file == null)) {
            throw new UsageException("Give either a statement or --file.");
        }
        String script = file == null ? Objects.requireNonNull(statement) : ConfigFile.read(file);
        List<String> statements = Sql.statements(script);
        if (statements.isEmpty()) {
            throw new UsageException("There is no SQL statement to run.");
        }
        if (config != null) {
            Watchlist watchlist = Watchlist.read(ConfigSource.at(config, cli()::spark));
            new Store(cli().spark(watchlist), watchlist.store()).bringIntoScope(script);
        }
        for (int index = 0; index < statements.size(); index++) {
            try {
                Dataset<Row> rows = cli().spark().sql(statements.get(index));
                if (index == statements.size() - 1) {
                    show(rows);
                }
            } catch (Exception failure) {
                String message =
                        (statements.size() > 1 ? "Statement " + (index + 1) + ": " : "") + Errors.describe(failure);
                throw failure instanceof AnalysisException
                        ? new UsageException(message)
                        : new FactwatchException(message, failure);
            }
        }
        return 0;
    }

    private void show(Dataset<Row> result) {
        String[] names = result.columns();
        if (names.length == 0) {
            return;
        }
        // A result may have two columns of one name.
        Dataset<Row> rows = result.toDF(
                IntStream.range(0, names.length).mapToObj(index -> "c" + index).toArray(String[]::new));
        if (format.isJson()) {
            Column row = struct(IntStream.range(0, names.length)
                    .mapToObj(index -> col("c" + index).as(names[index]))
                    .toArray(Column[]::new));
            rows.select(to_json(row, Map.of("ignoreNullFields", "false")))
                    .toLocalIterator()
                    .forEachRemaining(json -> cli().out().println(json.getString(0)));
            return;
        }
        List<Row> shown = rows.select(Arrays.stream(rows.columns())
                        .map(name -> coalesce(col(name).cast("string"), lit("NULL")))
                        .toArray(Column[]::new))
                .limit(MOST_ROWS_AS_TEXT + 1)
                .collectAsList();
        Stream<List<String>> cells = shown.stream()
                .limit(MOST_ROWS_AS_TEXT)
                .map(row -> IntStream.range(0, names.length)
                        .mapToObj(row::getString)
                        .toList());
        Terminal.table(Stream.concat(Stream.of(List.of(names)), cells).toList()).forEach(this::print);
        if (shown.size() > MOST_ROWS_AS_TEXT) {
            print("Only the first " + Words.number(MOST_ROWS_AS_TEXT) + " rows are shown; --format json prints all.");
        }
    }
}
