package io.factwatch.cli;

import io.factwatch.common.Launcher;
import io.factwatch.common.Templates;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.demo.Demo;
import io.factwatch.job.RunSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Builds a sample warehouse, runs the jobs on it night by night, and shows what they caught.")
final class DemoCommand extends BaseCommand {
    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "A new or empty folder for the warehouse (default: a temporary one).")
    private @Nullable Path chosen;

    @Option(names = "--nights", paramLabel = "N", description = "Stop after this many nights (default: all nine).")
    private int mostNights = Integer.MAX_VALUE;

    @Override
    public Integer call() throws IOException {
        if (mostNights < 1) {
            throw new UsageException("--nights is at least 1, not " + mostNights + ".");
        }
        Path folder = (chosen == null ? Files.createTempDirectory("factwatch-demo") : Files.createDirectories(chosen))
                .toAbsolutePath();
        try (Stream<Path> present = Files.list(folder)) {
            if (present.findAny().isPresent()) {
                throw new UsageException(folder + " is not empty; name a new folder.");
            }
        }
        cli().progress(
                        "Building a grocery warehouse with eight weeks of orders. Its dates are made up, and only Delta's commits carry today's");
        Demo demo = new Demo(cli().spark(), folder);
        List<RunSummary> nights = demo.play(mostNights, (night, summary) -> {
            print("\n" + Words.day(night.day()) + ": " + night.story());
            List<String> trouble = StoryText.stories(summary.results()).stream()
                    .flatMap(story -> StoryText.lines(story, 1).stream())
                    .toList();
            (trouble.isEmpty() ? List.of("Quiet. " + Terminal.tally(summary)) : trouble)
                    .forEach(line -> print("  " + line));
            summary.problems().forEach(cli()::progress);
            cli().out().flush();
        });
        Path report = folder.resolve("report.html");
        write(report, demo.report(nights.size()));
        print(Templates.fill(
                        DemoCommand.class,
                        "demo_end.txt",
                        Map.of(
                                "report",
                                report.toString(),
                                "config",
                                demo.config().toString(),
                                "again",
                                Launcher.of(demo.config().toString(), "").command("run"),
                                "results",
                                Launcher.of(demo.config().toString(), "")
                                        .command(
                                                "sql",
                                                "SELECT table_name, check_name, details.headline FROM open_failures")))
                .stripTrailing());
        return nights.stream()
                        .anyMatch(night ->
                                !night.errors().isEmpty() || !night.problems().isEmpty())
                ? Cli.NOT_EVALUATED
                : 0;
    }
}
