package io.factwatch.cli;

import picocli.CommandLine.Option;

/** How results are printed. */
final class Format {
    private enum Kind {
        TEXT,
        JSON
    }

    @Option(names = "--format", paramLabel = "text|json", description = "JSON is one object a line.")
    private Kind kind = Kind.TEXT;

    boolean isJson() {
        return kind == Kind.JSON;
    }
}
