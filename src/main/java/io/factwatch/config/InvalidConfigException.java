package io.factwatch.config;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import java.util.List;

/** Every mistake found in a config, each with its file and line. */
public final class InvalidConfigException extends UsageException {
    private static final long serialVersionUID = 1;
    private static final int MOST_SHOWN = 100;

    private final List<String> problems;

    public InvalidConfigException(List<String> problems) {
        super("The config has " + Words.count(problems.size(), "problem") + ":\n  "
                + problems.stream().limit(MOST_SHOWN).collect(joining("\n  ")));
        this.problems = List.copyOf(problems);
    }

    public List<String> problems() {
        return problems;
    }
}
