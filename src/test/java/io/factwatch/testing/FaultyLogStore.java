package io.factwatch.testing;

import com.fasterxml.jackson.databind.JsonNode;
import io.delta.storage.HadoopFileSystemLogStore;
import io.factwatch.common.Json;
import io.factwatch.engine.LocalLogStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The embedded engine's commits, with a hook that lets a test fail one or do something just before it. */
public final class FaultyLogStore extends HadoopFileSystemLogStore {
    private static final Map<String, Runnable> BEFORE_COMMIT = new ConcurrentHashMap<>();

    public FaultyLogStore(Configuration configuration) {
        super(configuration);
    }

    /** Runs {@code action} once, before the next commit to the table in this folder. */
    public static void beforeNextCommit(java.nio.file.Path table, Runnable action) {
        BEFORE_COMMIT.put(table.toString(), action);
    }

    /** The same for the next commit of one operation, such as MERGE. */
    public static void beforeNext(String operation, java.nio.file.Path table, Runnable action) {
        BEFORE_COMMIT.put(table + " " + operation, action);
    }

    @Override
    public void write(Path path, Iterator<String> actions, Boolean overwrite, Configuration configuration)
            throws IOException {
        List<String> lines = new ArrayList<>();
        actions.forEachRemaining(lines::add);
        if (path.getName().endsWith(".json")) {
            String table = path.getParent().getParent().toUri().getPath();
            String operation = Json.read(lines.get(0), JsonNode.class)
                    .at("/commitInfo/operation")
                    .asText();
            Stream.of(table, table + " " + operation)
                    .map(BEFORE_COMMIT::remove)
                    .filter(Objects::nonNull)
                    .forEach(Runnable::run);
        }
        new LocalLogStore(configuration).write(path, lines.iterator(), overwrite, configuration);
    }

    @Override
    public Boolean isPartialWriteVisible(Path path, Configuration configuration) {
        return false;
    }
}
