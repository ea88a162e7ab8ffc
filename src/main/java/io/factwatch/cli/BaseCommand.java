package io.factwatch.cli;

import io.factwatch.common.Errors;
import io.factwatch.common.Json;
import io.factwatch.common.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Spec;

/** What every command has. */
abstract class BaseCommand implements Callable<Integer> {
    @Spec
    private CommandLine.Model.CommandSpec spec;

    final Cli cli() {
        return (Cli) spec.root().userObject();
    }

    final void print(String text) {
        cli().out().println(Terminal.plain(text));
    }

    final void printJson(Object value) {
        cli().out().println(Json.write(value));
    }

    final void write(Path file, String content) {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.writeString(file, content);
        } catch (IOException e) {
            throw new UsageException(
                    "Cannot write " + file + ": " + e.getClass().getSimpleName() + " on " + Errors.describe(e));
        }
    }
}
