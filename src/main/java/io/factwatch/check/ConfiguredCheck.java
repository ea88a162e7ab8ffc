package io.factwatch.check;

import io.factwatch.config.CheckConfig;
import io.factwatch.config.Severity;

/** A check with the settings that every type has. */
public record ConfiguredCheck(CheckConfig config, Severity severity, Check check) {
    public String name() {
        return config.name();
    }
}
