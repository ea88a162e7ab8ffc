package io.factwatch.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Changes from the log itself, whose actions carry each file's bounds. No table data is read. */
final class LogTimeline implements Timeline {
    /** Commits are read one by one; past this many, comparing two snapshots is quicker. */
    private static final int MOST_COMMITS = 1_000;

    private final LogFolder log;
    private final Supplier<Timeline> throughSql;
    private final Map<Long, Optional<Commit>> commits = new ConcurrentHashMap<>();

    LogTimeline(LogFolder log, Supplier<Timeline> throughSql) {
        this.log = log;
        this.throughSql = throughSql;
    }

    @Override
    public long version() {
        return log.newest();
    }

    @Override
    public Optional<Commit> commit(long version) {
        return commits.computeIfAbsent(version, key -> log.modified(key).map(modified -> summarize(key, modified)));
    }

    private Commit summarize(long version, Instant modified) {
        Map<String, JsonNode> seen = new HashMap<>();
        log.read(version, action -> {
            JsonNode file = action.has("add") ? action.get("add") : action.path("remove");
            if (changesData(file) && !file.path("stats").asText().matches("\\{\"numRecords\":0[,}].*")) {
                seen.putIfAbsent("file", file);
            } else if (action.has("commitInfo")) {
                seen.put("info", action.get("commitInfo"));
            }
            return seen.size() < 2;
        });
        JsonNode info = seen.getOrDefault("info", Json.read("{}", JsonNode.class));
        long millis =
                info.path("inCommitTimestamp").asLong(info.path("timestamp").asLong(modified.toEpochMilli()));
        return new Commit(
                version,
                Instant.ofEpochMilli(millis),
                info.path("operation").asText("unnamed"),
                seen.containsKey("file"),
                Json.digest(millis, info.path("txnId").asText()),
                info.path("job")
                        .path("jobName")
                        .asText(info.path("job").path("jobId").textValue()));
    }

    private static boolean changesData(JsonNode file) {
        return file.isObject() && file.path("dataChange").asBoolean(true);
    }

    @Override
    public Changes changesAfter(long since, List<Field> fields) {
        Optional<JsonNode> metadata = version() - since > MOST_COMMITS ? Optional.empty() : metadata();
        if (metadata.isEmpty()) {
            return throughSql.get().changesAfter(since, fields);
        }
        FileStatistics statistics = new FileStatistics(metadata.get(), fields);
        Region added = new Region();
        Region removed = new Region();
        for (long version = since + 1; version <= version(); version++) {
            Commit commit = commit(version).orElse(null);
            if (commit == null) {
                return Operations.expired(version);
            }
            Set<String> kinds = new HashSet<>();
            log.read(version, action -> {
                action.fieldNames().forEachRemaining(kinds::add);
                // The files that a DELETE adds hold only rows that were there before.
                if (changesData(action.path("add")) && !commit.operation().equals("DELETE")) {
                    statistics.box(action.get("add")).ifPresent(added::add);
                } else if (changesData(action.path("remove"))) {
                    statistics.box(action.get("remove")).ifPresent(removed::add);
                }
                return true;
            });
            if (kinds.contains("metaData")
                    && !Operations.KEEP_ROWS.contains(commit.operation())
                    && !(Operations.WRITE_ROWS.contains(commit.operation()) && !kinds.contains("remove"))
                    && !commit.operation().equals("MERGE")) {
                return Operations.unknown(commit);
            }
        }
        return new Changes.Known(since, added, removed);
    }

    private Optional<JsonNode> metadata() {
        List<JsonNode> found = new ArrayList<>();
        log.checksumMetadata(version()).ifPresent(found::add);
        for (long version = version();
                found.isEmpty()
                        && version > version() - MOST_COMMITS
                        && log.modified(version).isPresent();
                version--) {
            log.read(version, action -> !action.has("metaData") || !found.add(action.get("metaData")));
        }
        return found.stream().findFirst();
    }
}
