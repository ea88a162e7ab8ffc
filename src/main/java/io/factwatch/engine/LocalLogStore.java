package io.factwatch.engine;

import io.delta.storage.HadoopFileSystemLogStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Delta commits on a local disk that are safe between processes. Hadoop's local rename first looks and then overwrites,
 * so two processes can both win one version; making a hard link fails for the second.
 */
public final class LocalLogStore extends HadoopFileSystemLogStore {
    public LocalLogStore(Configuration configuration) {
        super(configuration);
    }

    @Override
    public void write(Path path, Iterator<String> actions, Boolean overwrite, Configuration configuration)
            throws IOException {
        java.nio.file.Path file = Paths.get(path.toUri().getPath());
        java.nio.file.Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".tmp");
        try {
            Iterable<String> lines = () -> actions;
            Files.write(draft, lines);
            if (overwrite) {
                // A checksum that another writer left would no longer match.
                Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.createLink(file, draft);
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    @Override
    public Boolean isPartialWriteVisible(Path path, Configuration configuration) {
        return false;
    }
}
