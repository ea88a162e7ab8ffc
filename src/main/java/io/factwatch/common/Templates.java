package io.factwatch.common;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.text.StringSubstitutor;

/** Fills the {@code ${name}} marks of a text resource that lies beside a class. Values are never expanded. */
public final class Templates {
    private Templates() {}

    public static String fill(Class<?> owner, String resource, Map<String, String> values) {
        return new StringSubstitutor(values)
                .setDisableSubstitutionInValues(true)
                .setEnableUndefinedVariableException(true)
                .replace(read(owner, resource));
    }

    public static String read(Class<?> owner, String resource) {
        try (InputStream stream = Objects.requireNonNull(owner.getResourceAsStream(resource), resource)) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
