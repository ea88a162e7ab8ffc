package io.factwatch.store;

import io.factwatch.common.Json;
import io.factwatch.common.Times;
import io.factwatch.common.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the store remembers about one monitored table: JSON documents by kind and name. It tracks what changes. */
public final class TableState {
    /** The kinds of document. Their names are part of the store's format. */
    public enum Kind {
        BINDING,
        HISTORY,
        PROOF,
        LEDGER,
        ACCEPTANCE,
        INCIDENT,
        MARK,
        SAMPLES
    }

    private record Id(String kind, String name) {}

    /** A document without a body has been removed. */
    private record Document(String sequence, @Nullable String body) {}

    private static final int MOST_VERSIONS = 30;

    private final String table;
    private final Map<Id, Document> documents = new HashMap<>();
    private final Set<Id> changed = new LinkedHashSet<>();
    private final Set<String> superseded = new HashSet<>();
    private long supersededCharacters;
    private long newestWallMicros;

    public TableState(String table) {
        this.table = table;
    }

    public String table() {
        return table;
    }

    void load(String kind, String name, String sequence, @Nullable String body) {
        newestWallMicros = Math.max(newestWallMicros, Sequence.wallMicrosOf(sequence));
        documents.merge(new Id(kind, name), new Document(sequence, body), (first, second) -> {
            boolean firstWins = first.sequence.compareTo(second.sequence) > 0;
            Document lost = firstWins ? second : first;
            superseded.add(lost.sequence);
            supersededCharacters += lost.body == null ? 0 : lost.body.length();
            return firstWins ? first : second;
        });
    }

    /** A time for a new {@link Sequence} that is later than any stored, even if this machine's clock is behind. */
    public long nextWallMicros() {
        return Math.max(newestWallMicros + 1, Times.micros(Instant.now()));
    }

    public synchronized <T> Optional<T> get(Kind kind, String name, Class<T> type) {
        return Optional.ofNullable(documents.get(new Id(Words.lowerCase(kind), name)))
                .map(Document::body)
                .map(body -> Json.read(body, type));
    }

    public synchronized List<String> names(Kind kind) {
        return documents.entrySet().stream()
                .filter(entry -> entry.getKey().kind.equals(Words.lowerCase(kind)) && entry.getValue().body != null)
                .map(entry -> entry.getKey().name)
                .sorted()
                .toList();
    }

    public <T> List<T> all(Kind kind, Class<T> type) {
        return names(kind).stream()
                .flatMap(name -> get(kind, name, type).stream())
                .toList();
    }

    /** Sets a document, or removes it if {@code value} is null. */
    public synchronized void put(Kind kind, String name, @Nullable Object value) {
        Id id = new Id(Words.lowerCase(kind), name);
        String body = value == null ? null : Json.write(value);
        Document old = documents.put(id, new Document("", body));
        if (!Objects.equals(body, old == null ? null : old.body)) {
            changed.add(id);
        }
    }

    /** Removes the documents of a kind, but for the named ones. */
    public void retain(Kind kind, Collection<String> names) {
        names(kind).stream().filter(name -> !names.contains(name)).forEach(name -> put(kind, name, null));
    }

    synchronized List<Map<String, @Nullable Object>> changes(Sequence sequence) {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (Id id : changed) {
            Map<String, @Nullable Object> row = new HashMap<>(
                    Map.of("table_name", table, "kind", id.kind, "name", id.name, "sequence", sequence.text()));
            row.put("body", Objects.requireNonNull(documents.get(id)).body);
            rows.add(row);
        }
        return rows;
    }

    boolean hasManyVersions() {
        return superseded.size() >= MOST_VERSIONS;
    }

    long supersededCharacters() {
        return supersededCharacters;
    }
}
