package io.factwatch.cli;

import io.factwatch.job.Factwatch;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Profiles tables and prints a config for them.")
final class InitCommand extends BaseCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "TABLE",
            description = "A table's name or path, or a schema or folder of tables.")
    private List<String> tables;

    @Option(names = "--store", paramLabel = "PLACE", description = "Where the config should put results.")
    private @Nullable String store;

    @Override
    public Integer call() {
        cli().out().print(Factwatch.init(cli().spark(), tables, store, cli()::progress));
        return 0;
    }
}
