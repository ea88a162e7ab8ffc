package io.factwatch.store;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One duplicated key, as a row of {@code duplicate_keys}. */
public record KeySample(Result result, Map<String, @Nullable String> key, long copies, Instant expiresAt) {
    Map<String, @Nullable Object> columns() {
        Map<String, @Nullable Object> columns = result.columns();
        columns.put("key", key);
        columns.put("copies", copies);
        columns.put("expires_at", expiresAt);
        return columns;
    }
}
