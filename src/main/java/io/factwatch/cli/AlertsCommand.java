package io.factwatch.cli;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.Words;
import io.factwatch.generate.AlertState;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "alerts",
        description = "Evaluates the generated alert queries, tells the webhooks, and exits with 1 if any alert fires.")
final class AlertsCommand extends ConfigCommand {
    @Mixin
    private final Format format = new Format();

    @Override
    public Integer call() {
        List<AlertState> states = AlertState.evaluate(cli().spark(resolved()), resolved(), clock().instant());
        List<AlertState> firing =
                states.stream().filter(state -> state.violations() > 0).toList();
        if (format.isJson()) {
            states.forEach(this::printJson);
        } else {
            for (AlertState state : firing) {
                print(state.alert() + ": " + Words.count(state.violations(), "violation"));
                state.messages().lines().forEach(message -> print(message.isEmpty() ? "" : "  " + message));
                Terminal.contact(state.owner(), state.runbook()).ifPresent(contact -> print("  " + contact));
            }
            print(firing.size() + " of " + Words.count(states.size(), "alert") + " firing.");
        }
        List<String> unsent = factwatch().notifyWebhooks();
        unsent.forEach(cli()::progress);
        cli().setCause(Stream.concat(firing.stream().map(AlertState::messages).limit(5), unsent.stream())
                .collect(joining("\n")));
        return !firing.isEmpty() ? 1 : unsent.isEmpty() ? 0 : Cli.NOT_EVALUATED;
    }
}
