package io.factwatch.measure;

import io.factwatch.delta.Bookmark;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The stored measurements of one table.
 *
 * @param definition what a day is; measurements under another definition are not reused
 * @param bookmark the version that was measured
 * @param readFrom the first day that is read, if the first run was limited
 * @param start the first day of the table's life, before which an empty day means nothing
 * @param current the measures whose tracks hold for that version, each with the state of what else it depends on
 */
public record History(
        String definition,
        @Nullable Bookmark bookmark,
        @Nullable LocalDate readFrom,
        @Nullable LocalDate start,
        Map<String, Track> tracks,
        Map<String, String> current) {

    public static History empty(String definition, @Nullable LocalDate readFrom) {
        return new History(definition, null, readFrom, null, new TreeMap<>(), new TreeMap<>());
    }

    public DaySeries series(Measure measure, String segment) {
        return track(measure).values().getOrDefault(segment, new DaySeries());
    }

    public DaySeries rows() {
        return series(Measure.ROWS, Scope.UNSPLIT);
    }

    /** The segments that have had rows. A scope that is not split always has its one. */
    public List<String> segments(Scope scope) {
        return scope.by().isEmpty()
                ? List.of(Scope.UNSPLIT)
                : track(Measure.rows(scope)).values().keySet().stream().sorted().toList();
    }

    Track track(Measure measure) {
        return tracks.computeIfAbsent(measure.id(), unused -> Track.empty());
    }
}
