package io.factwatch.config;

import io.factwatch.common.Location;
import io.factwatch.common.Sql;
import io.factwatch.common.UsageException;
import java.util.ArrayList;
import java.util.List;

/** Names a store beside the config's own, so that trying a config out leaves production's results alone. */
public final class StoreSuffix {
    private StoreSuffix() {}

    /** The store whose name ends in {@code suffix}. It also holds the samples, wherever the config keeps its own. */
    public static StoreConfig apply(StoreConfig store, String suffix) {
        if (suffix.isEmpty()) {
            return store;
        }
        if (!suffix.matches("[\\p{L}\\p{N}_-]+")) {
            throw new UsageException("A store's suffix is made of letters, digits, _ and -, not '" + suffix + "'.");
        }
        if (store.location().value().matches("([a-zA-Z][a-zA-Z0-9+.-]*:(//[^/]*)?)?/*")) {
            throw new UsageException("The store " + store.location()
                    + " is the root of its storage, so a suffix would name other storage; put it in a folder.");
        }
        Location location = append(store.location(), suffix);
        return new StoreConfig(
                location,
                store.samples() == null ? null : location.child(StoreConfig.SAMPLES),
                store.samplesPerKey(),
                store.samplesKept(),
                true);
    }

    /** The schema or folder with {@code text} after its name. The text is not checked, so it can be a bundle's variable. */
    public static Location append(Location store, String text) {
        if (store.isPath()) {
            return new Location(store.value().replaceFirst("/+$", "") + text);
        }
        List<String> parts = new ArrayList<>(Sql.nameParts(store.value()));
        parts.add(parts.remove(parts.size() - 1) + text);
        return new Location(Sql.identifier(parts));
    }
}
