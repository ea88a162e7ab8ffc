package io.factwatch.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Json;
import io.factwatch.common.Location;
import java.io.BufferedReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Reads the JSON files of a table's {@code _delta_log} on the driver, which costs no Spark job. */
final class LogFolder {
    private static final Pattern COMMIT_FILE = Pattern.compile("(\\d{20})\\.json");

    private static final int MOST_COMMITS_SEARCHED = 1_000;

    private final FileSystem files;
    private final Path folder;
    private final NavigableMap<Long, Instant> commits = new TreeMap<>();

    LogFolder(SparkSession spark, Location table) throws IOException {
        folder = new Path(table.value(), "_delta_log");
        files = folder.getFileSystem(spark.sparkContext().hadoopConfiguration());
        for (FileStatus file : files.listStatus(folder)) {
            Matcher name = COMMIT_FILE.matcher(file.getPath().getName());
            if (name.matches()) {
                commits.put(Long.parseLong(name.group(1)), Instant.ofEpochMilli(file.getModificationTime()));
            } else if (file.getPath().getName().matches("_(staged_)?commits")
                    && files.listStatus(file.getPath()).length > 0) {
                throw new IOException("a catalog may hold commits that the folder lacks");
            }
        }
        if (commits.isEmpty()) {
            throw new FileNotFoundException("no commits");
        }
    }

    /** The log behind a table that is given by name, if the catalog tells its folder. */
    static Optional<LogFolder> behind(SparkSession spark, Location name) throws IOException {
        Optional<String> folder = spark.sql("DESCRIBE TABLE EXTENDED " + name.sql()).collectAsList().stream()
                .dropWhile(row -> !"# Detailed Table Information".equals(row.getString(0)))
                .filter(row -> "Location".equals(row.getString(0)))
                .map(row -> row.getString(1))
                .findFirst();
        return folder.isEmpty() ? Optional.empty() : Optional.of(new LogFolder(spark, new Location(folder.get())));
    }

    long newest() {
        return commits.lastKey();
    }

    /** When the commit's file was written, or nothing if the log does not hold it. */
    Optional<Instant> modified(long version) {
        return Optional.ofNullable(commits.get(version));
    }

    /** Hands over the actions of a commit one by one, for as long as {@code more} returns true. */
    void read(long version, Predicate<JsonNode> more) {
        readLines(version, "json", more);
    }

    /** The table's newest metadata, unless only a checkpoint or a distant commit holds it. */
    Optional<JsonNode> metadata() {
        List<JsonNode> found = new ArrayList<>();
        checksum(newest(), "metadata").ifPresent(found::add);
        for (long version = newest();
                found.isEmpty() && version > newest() - MOST_COMMITS_SEARCHED && commits.containsKey(version);
                version--) {
            read(version, action -> !action.has("metaData") || !found.add(action.get("metaData")));
        }
        return found.stream().findFirst();
    }

    /** One field of the checksum file of a version, which not every writer leaves. */
    Optional<JsonNode> checksum(long version, String field) {
        List<JsonNode> found = new ArrayList<>();
        try {
            readLines(version, "crc", checksum -> found.add(checksum.path(field)));
        } catch (UncheckedIOException | FactwatchException absentOrHalfWritten) {
            return Optional.empty();
        }
        return found.stream()
                .filter(value -> !value.isMissingNode() && !value.isNull())
                .findFirst();
    }

    /** Whether the data file that an action names is there, and not empty. */
    boolean hasDataFile(String uri) throws IOException {
        return files.getFileStatus(new Path(folder.getParent(), new Path(URI.create(uri))))
                        .getLen()
                > 0;
    }

    private void readLines(long version, String extension, Predicate<JsonNode> more) {
        Path file = new Path(folder, String.format(Locale.ROOT, "%020d.%s", version, extension));
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(files.open(file), StandardCharsets.UTF_8))) {
            String line = lines.readLine();
            while (line != null && (line.isBlank() || more.test(Json.read(line, JsonNode.class)))) {
                line = lines.readLine();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
