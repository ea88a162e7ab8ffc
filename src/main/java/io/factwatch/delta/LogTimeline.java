package io.factwatch.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Changes from the log itself, whose actions carry each file's bounds. No table data is read. */
final class LogTimeline implements Timeline {
    /** Commits are read one by one; past this many, comparing two snapshots is quicker. */
    private static final int MOST_COMMITS = 1_000;

    private final LogFolder log;
    private final Map<Long, RowCounts> rowCounts = new ConcurrentHashMap<>();
    private final Map<Long, Optional<Commit>> commits = new ConcurrentHashMap<>();

    LogTimeline(LogFolder log) {
        this.log = log;
    }

    @Override
    public long version() {
        return log.newest();
    }

    @Override
    public Optional<Commit> commit(long version) {
        return commits.computeIfAbsent(version, key -> log.modified(key).map(modified -> summarize(key, modified)));
    }

    @Override
    public Optional<RowCounts> rowCounts(long version) {
        return Optional.ofNullable(rowCounts.get(version));
    }

    private Commit summarize(long version, Instant modified) {
        Map<String, JsonNode> seen = new HashMap<>();
        log.read(version, action -> {
            for (String kind : List.of("add", "remove")) {
                JsonNode file = action.path(kind);
                if (changesData(file) && !file.path("stats").asText().matches("\\{\"numRecords\":0[,}].*")) {
                    seen.putIfAbsent(kind, file);
                }
            }
            if (action.has("commitInfo")) {
                seen.put("info", action.get("commitInfo"));
            }
            return !(seen.containsKey("info") && seen.containsKey("add"));
        });
        JsonNode info = seen.getOrDefault("info", Json.read("{}", JsonNode.class));
        String operation = info.path("operation").asText("unnamed");
        Map<String, String> metrics = texts(info.path("operationMetrics"));
        RowEffect effect = RowEffect.of(operation, texts(info.path("operationParameters")), metrics);
        RowCounts.of(operation, effect, metrics).ifPresent(counts -> rowCounts.put(version, counts));
        boolean hasFiles = seen.containsKey("add") || seen.containsKey("remove");
        boolean onlyAppends = !hasFiles || !effect.removes();
        long millis =
                info.path("inCommitTimestamp").asLong(info.path("timestamp").asLong(modified.toEpochMilli()));
        return new Commit(
                version,
                Instant.ofEpochMilli(millis),
                operation,
                hasFiles && effect.changes(),
                onlyAppends,
                seen.containsKey("add") && effect.writes(),
                Json.digest(millis, info.path("txnId").asText()),
                info.path("job")
                        .path("jobName")
                        .asText(info.path("job").path("jobId").textValue()));
    }

    private static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new HashMap<>();
        object.fieldNames()
                .forEachRemaining(name -> texts.put(name, object.path(name).asText()));
        return texts;
    }

    private static boolean changesData(JsonNode file) {
        return file.isObject() && file.path("dataChange").asBoolean(true);
    }

    /** The changes after {@code since}, with bounds on as many of {@code fields} as can be had. Empty where SQL is the better way. */
    Optional<Changes> changesAfter(long since, List<Field> fields) {
        return version() - since > MOST_COMMITS
                ? Optional.empty()
                : log.metadata().map(metadata -> changesAfter(since, new FileStatistics(metadata, fields)));
    }

    private Changes changesAfter(long since, FileStatistics statistics) {
        Region added = new Region();
        Region removed = new Region();
        Set<String> newFiles = new HashSet<>();
        for (long version = since + 1; version <= version(); version++) {
            Commit commit = commit(version).orElse(null);
            if (commit == null) {
                return Operations.expired(version);
            }
            Set<String> kinds = readFiles(commit, statistics, added, removed, newFiles);
            if (kinds.contains("metaData")
                    && !Operations.KEEP_ROWS.contains(commit.operation())
                    && !(Operations.WRITE_ROWS.contains(commit.operation()) && !kinds.contains("remove"))
                    && !commit.operation().equals("MERGE")) {
                return Operations.unknown(commit);
            }
        }
        return new Changes.Known(since, added, removed, newFiles);
    }

    /**
     * Adds a commit's files to the regions, and returns the kinds of its actions.
     *
     * @param newFiles gets every file that new rows may have been written or moved to
     */
    private Set<String> readFiles(
            Commit commit, FileStatistics statistics, Region added, Region removed, Set<String> newFiles) {
        boolean writesRows = Operations.WRITE_ROWS.contains(commit.operation());
        // Any writer can set dataChange to false, and Delta does not check that the rows are the same.
        Predicate<JsonNode> counts = writesRows ? JsonNode::isObject : LogTimeline::changesData;
        Set<String> kinds = new HashSet<>();
        Set<String> removedPaths = new HashSet<>();
        Map<String, JsonNode> withVectors = new HashMap<>();
        Consumer<JsonNode> adding = add -> {
            if (newFiles.size() <= FileNames.MOST_FILES) {
                newFiles.add(add.path("path").asText());
            }
            // The files that a DELETE adds hold only rows that were there before.
            if (counts.test(add) && !commit.operation().equals("DELETE")) {
                statistics.box(add).ifPresent(added::add);
            }
        };
        log.read(commit.version(), action -> {
            action.fieldNames().forEachRemaining(kinds::add);
            JsonNode add = action.path("add");
            if (writesRows && add.hasNonNull("deletionVector")) {
                withVectors.put(add.path("path").asText(), add);
            } else if (add.isObject()) {
                adding.accept(add);
            } else if (counts.test(action.path("remove"))) {
                statistics.box(action.get("remove")).ifPresent(removed::add);
                removedPaths.add(action.path("remove").path("path").asText());
            }
            return true;
        });
        // A file that is only back with a deletion vector has no new rows.
        withVectors.keySet().removeAll(removedPaths);
        withVectors.values().forEach(adding);
        return kinds;
    }

    /** Whether the table has few files, and all are there. False where only a query can tell. */
    boolean showsAllFiles(int most) {
        int count = log.checksum(version(), "numFiles").map(JsonNode::asInt).orElse(-1);
        if (count > most || (count < 0 && version() > most)) {
            return false;
        }
        Set<String> live = new HashSet<>();
        Set<String> removedLater = new HashSet<>();
        try {
            for (long version = version(); version >= 0 && live.size() != count; version--) {
                Set<String> removed = new HashSet<>();
                log.read(version, action -> {
                    if (action.has("add")
                            && !removedLater.contains(
                                    action.path("add").path("path").asText())) {
                        live.add(action.path("add").path("path").asText());
                    } else if (action.has("remove")) {
                        removed.add(action.path("remove").path("path").asText());
                    }
                    return live.size() <= most;
                });
                removedLater.addAll(removed);
                if (live.size() > most || version() - version > most) {
                    return false;
                }
            }
            for (String file : live) {
                if (!log.hasDataFile(file)) {
                    return false;
                }
            }
            return true;
        } catch (IOException | RuntimeException expiredOrMissing) {
            return false;
        }
    }
}
