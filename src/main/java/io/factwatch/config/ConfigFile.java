package io.factwatch.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import io.factwatch.common.Errors;
import io.factwatch.common.Location;
import io.factwatch.common.Sql;
import io.factwatch.common.UsageException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A config's text and the place that its relative paths start from. */
public final class ConfigFile {
    static final int LARGEST_BYTES = 2 << 20;
    private static final Pattern ABSOLUTE = Pattern.compile("^(/|[a-zA-Z][a-zA-Z0-9+.-]*:/)");

    private final String name;
    private final Path folder;
    private final Supplier<Config> parser;

    private ConfigFile(String name, Path folder, Supplier<Config> parser) {
        this.name = name;
        this.folder = folder;
        this.parser = parser;
    }

    public static ConfigFile at(Path file) {
        Path absolute = file.toAbsolutePath().normalize();
        return new ConfigFile(file.toString(), Objects.requireNonNullElse(absolute.getParent(), absolute), () -> {
            // Reading it first gives our own messages for a missing, oversized or mis-encoded file.
            read(file);
            return ConfigFactory.parseFile(absolute.toFile(), options().setAllowMissing(false));
        });
    }

    /** A config that is held in memory, with its relative paths starting from {@code folder}. */
    public static ConfigFile of(String hocon, Path folder) {
        return new ConfigFile(
                "config",
                folder.toAbsolutePath().normalize(),
                () -> ConfigFactory.parseString(hocon, options().setOriginDescription("config")));
    }

    /** Reads a text file that a user wrote. */
    public static String read(Path file) {
        try {
            if (Files.size(file) > LARGEST_BYTES) {
                throw new UsageException(file + " is larger than the limit of 2 MiB.");
            }
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (NoSuchFileException e) {
            throw new UsageException("There is no file " + file + ".");
        } catch (CharacterCodingException e) {
            throw new UsageException(file + " is not UTF-8 text; save it as UTF-8.");
        } catch (IOException e) {
            throw new UsageException("Cannot read " + file + ": " + Errors.describe(e));
        }
    }

    Settings root(Problems problems) {
        try {
            return new Settings(parser.get().resolve().root(), "", this, problems);
        } catch (ConfigException e) {
            throw new InvalidConfigException(List.of(Errors.withoutCredentials(String.valueOf(e.getMessage()))));
        } catch (StackOverflowError e) {
            throw new InvalidConfigException(List.of(name + ": blocks are nested too deeply."));
        }
    }

    Location location(String text) {
        Location location = new Location(text.strip().replaceFirst("^delta\\.`(.*/.*)`$", "$1"));
        if (!location.isPath() && Sql.nameParts(location.value()).isEmpty()) {
            throw new IllegalArgumentException("expected a catalog name such as gold.orders, or a path with a slash.");
        }
        if (location.value().startsWith("~")) {
            throw new IllegalArgumentException("~ is not expanded; write ${HOME}\"/folder\" or the whole path.");
        }
        return location.isPath() && !ABSOLUTE.matcher(location.value()).find()
                ? new Location(folder.resolve(location.value()).normalize().toString())
                : location;
    }

    String readBeside(String relative) {
        try {
            return read(folder.resolve(relative).normalize());
        } catch (UsageException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static ConfigParseOptions options() {
        return ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF);
    }
}
