package io.factwatch.job;

import io.factwatch.check.ConfiguredCheck;
import io.factwatch.common.Json;
import io.factwatch.config.TableConfig;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Snapshot;
import io.factwatch.store.Sequence;
import io.factwatch.store.TableState;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The table that a config key stands for, and how far it has been seen.
 *
 * @param epoch rises when the key is accepted for another table, whose results start afresh
 * @param generation rises whenever the versions start again
 */
record Binding(
        String location,
        int epoch,
        int generation,
        @Nullable Bookmark bookmark) {
    /** A table that was never read binds nothing, so a mistyped name can simply be corrected. */
    static Binding of(TableState state, TableConfig table) {
        return state.get(TableState.Kind.BINDING, "", Binding.class)
                .orElse(new Binding(table.table().identity(), 0, 0, null));
    }

    /** A key that has been released stands for whichever table is read next. */
    boolean isFor(TableConfig table) {
        return location.isEmpty() || location.equals(table.table().identity());
    }

    boolean isReachedBy(Snapshot snapshot) {
        return bookmark == null || snapshot.reaches(bookmark);
    }

    Binding advancedTo(TableConfig table, Snapshot snapshot) {
        Bookmark now = snapshot.bookmark();
        return new Binding(
                table.table().identity(),
                epoch,
                isReachedBy(snapshot) ? generation : generation + 1,
                now == null ? null : new Bookmark(now.version(), now.commit(), Map.of()));
    }

    Binding released() {
        return new Binding("", epoch + 1, generation + 1, null);
    }

    @Nullable
    Long version() {
        return bookmark == null ? null : bookmark.version();
    }

    void save(TableState state) {
        state.put(TableState.Kind.BINDING, "", this);
    }

    Sequence nextSequence(TableState state) {
        return new Sequence(
                generation,
                bookmark == null ? 0 : bookmark.version(),
                state.nextWallMicros(),
                UUID.randomUUID().toString().substring(0, 8));
    }

    /** Changes when a check's earlier results stop being comparable. Thresholds are no part of it. */
    String definitionOf(TableConfig table, ConfiguredCheck check) {
        boolean daily = check.check().judgesDays();
        return Json.digest(
                epoch,
                check.config().type(),
                check.config().where(),
                check.check().definition(),
                daily && table.day() != null ? table.day().toLowerCase(Locale.ROOT) : null,
                daily ? table.policy().zone().normalized().getId() : null);
    }
}
