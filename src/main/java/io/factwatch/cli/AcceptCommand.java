package io.factwatch.cli;

import io.factwatch.job.AcceptOptions;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "accept",
        description =
                "Accepts failures as intended: a schema change, a bad day, a new level, known duplicates, or another table under a key.")
final class AcceptCommand extends ConfigCommand {
    @Option(names = "--table", required = true, paramLabel = "KEY", description = "The table's key in the config.")
    private String table;

    @Option(
            names = "--reason",
            required = true,
            paramLabel = "TEXT",
            description = "Why; it is shown with each accepted result.")
    private String reason;

    @Option(
            names = "--check",
            paramLabel = "NAME",
            description = "Only this check (default: every open failure of the table).")
    private @Nullable String check;

    @Option(names = "--column", paramLabel = "NAME", description = "Only this column.")
    private @Nullable String column;

    @Option(names = "--segment", paramLabel = "VALUE", description = "Only this segment.")
    private @Nullable String segment;

    @Option(names = "--day", paramLabel = "DATE", description = "Only this day, which may be closed or still to come.")
    private @Nullable LocalDate day;

    @Option(
            names = "--new-level",
            description = "Compare later days only with those since the failures began, or since --day.")
    private boolean newLevel;

    @Option(
            names = "--until",
            paramLabel = "DATE",
            description = "The last day on which it holds. Duplicates need one.")
    private @Nullable LocalDate until;

    @Override
    public Integer call() {
        AcceptOptions options = new AcceptOptions(table, reason, check, column, segment, day, newLevel, until);
        factwatch().accept(options).forEach(this::print);
        return 0;
    }
}
