package io.factwatch.testing;

import io.delta.storage.HadoopFileSystemLogStore;
import io.factwatch.engine.LocalLogStore;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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

    @Override
    public void write(Path path, Iterator<String> actions, Boolean overwrite, Configuration configuration)
            throws IOException {
        if (path.getName().endsWith(".json")) {
            Optional.ofNullable(BEFORE_COMMIT.remove(
                            path.getParent().getParent().toUri().getPath()))
                    .ifPresent(Runnable::run);
        }
        new LocalLogStore(configuration).write(path, actions, overwrite, configuration);
    }

    @Override
    public Boolean isPartialWriteVisible(Path path, Configuration configuration) {
        return false;
    }
}
