package io.factwatch.config;

import com.typesafe.config.ConfigOrigin;
import io.factwatch.common.Errors;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;

/** Gathers the mistakes in a config. */
public final class Problems {
    private record Problem(String file, int line, String text) {}

    private final Set<Problem> found = new LinkedHashSet<>();

    void add(ConfigOrigin origin, String text) {
        String file = Objects.requireNonNullElse(
                origin.filename(),
                origin.description().replaceFirst("^merge of ", "").replaceFirst(": \\d.*$", ""));
        found.add(new Problem(file, Math.max(1, origin.lineNumber()), text));
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new InvalidConfigException(found.stream()
                    .sorted(Comparator.comparing(Problem::file).thenComparing(Problem::line))
                    .map(problem ->
                            Errors.withoutCredentials(problem.file() + ":" + problem.line() + ": " + problem.text()))
                    .toList());
        }
    }
}
