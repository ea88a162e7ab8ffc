package io.factwatch.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import io.factwatch.common.Words;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses the configs that fit the limit on a file's size and would still take HOCON minutes or gigabytes. */
final class ConfigSize {
    private static final Pattern TABLE_KEY = Pattern.compile("\\btables\"?\\s*+[.{]\\s*+\"?([\\p{L}\\p{N}_-]++)");
    private static final int MOST_EXPANDED_BYTES = 8 << 20;

    /** What a value counts as, besides its text. */
    private static final int BYTES_PER_VALUE = 8;

    private ConfigSize() {}

    /** HOCON copies a block each time that a key is added to it, so the time grows with the square of the tables. */
    static void checkText(String hocon, String name) {
        if (TABLE_KEY
                        .matcher(hocon)
                        .results()
                        .map(key -> key.group(1))
                        .distinct()
                        .count()
                > MonitorConfig.MOST_TABLES) {
            throw new InvalidConfigException(List.of(name + ": there are more than "
                    + Words.count(MonitorConfig.MOST_TABLES, "table") + ", which is the limit; split the config."));
        }
    }

    /** The config with each {@code ${...}} filled in. */
    static ConfigObject resolved(Config parsed, String name) {
        try {
            ConfigObject root = parsed.resolve().root();
            if (roomAfter(root, MOST_EXPANDED_BYTES) < 0) {
                throw tooLarge(name);
            }
            return root;
        } catch (OutOfMemoryError e) {
            throw tooLarge(name);
        }
    }

    private static InvalidConfigException tooLarge(String name) {
        return new InvalidConfigException(
                List.of(name + ": with its includes and ${...} substitutions it is larger than the limit of 8 MiB."));
    }

    private static long roomAfter(ConfigValue value, long room) {
        long left = room - BYTES_PER_VALUE;
        if (!(value instanceof ConfigObject || value instanceof ConfigList)) {
            return left - String.valueOf(value.unwrapped()).length();
        }
        Iterator<ConfigValue> parts =
                (value instanceof ConfigObject block ? block.values() : (ConfigList) value).iterator();
        while (left >= 0 && parts.hasNext()) {
            left = roomAfter(parts.next(), left);
        }
        return left;
    }
}
