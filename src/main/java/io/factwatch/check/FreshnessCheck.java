package io.factwatch.check;

import io.factwatch.baseline.Cadence;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Snapshot;
import io.factwatch.measure.Measure;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The age of the newest load, in hours, from a column or else from the last commit that changed data. */
final class FreshnessCheck implements Check {
    /** Load times seen so far, which outlive the table's log. */
    record Memory(@Nullable Bookmark bookmark, List<Instant> loads) {}

    private static final Duration USUAL_MAX_AGE = Duration.ofHours(26);
    /** Loads that all came within a few days show a backfill, not a rhythm. */
    private static final Duration SHORTEST_RHYTHM = Duration.ofDays(3);

    private static final int LOADS_KEPT = 240;
    private static final int COMMITS_FIRST_READ = 40;

    private final TableConfig table;
    private final @Nullable String where;
    private final @Nullable String column;
    private final @Nullable Duration maxAge;
    private final Silence silence;

    FreshnessCheck(TableConfig table, CheckConfig config) {
        Settings settings = config.settings();
        this.table = table;
        where = config.where();
        column = settings.text("column").orElse(table.loadedAt());
        maxAge = settings.parsed("max-age", Values::duration).orElse(null);
        silence = Silence.read(settings, table.policy());
        if (where != null && column == null) {
            settings.problem("where", "a filter needs a load time in the rows: set the table's `loaded-at`.");
        }
    }

    private Optional<LoadTimes> loadTimes(Target target) {
        return Optional.ofNullable(column)
                .map(name ->
                        new LoadTimes(target.field(name), where, table.policy().zone()));
    }

    @Override
    public String definition() {
        return String.valueOf(column).toLowerCase(Locale.ROOT);
    }

    @Override
    public List<Measure> measures(Target target) {
        return loadTimes(target).filter(unused -> target.isMeasuredByDay()).map(LoadTimes::measure).stream()
                .toList();
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        Optional<LoadTimes.Found> found = loadTimes(evidence).map(times -> times.find(evidence));
        List<Instant> loads = remembered(evidence, found);
        Optional<Duration> learned = maxAge != null
                        || loads.isEmpty()
                        || Duration.between(loads.get(0), loads.get(loads.size() - 1))
                                        .compareTo(SHORTEST_RHYTHM)
                                < 0
                ? Optional.empty()
                : Cadence.allowedGap(loads, table.policy().zone(), evidence.quietDays());
        boolean demanded = column != null || maxAge != null;
        Verdict.Builder verdict;
        if (demanded && evidence.rowCount() == 0) {
            verdict = Verdict.of(Status.FAIL, table.key() + " is empty, so nothing in it is fresh");
        } else if (column == null && !evidence.table().hasHistory()) {
            if (maxAge != null) {
                throw new FactwatchException("the table has no Delta history to tell its age from; set `loaded-at`");
            }
            verdict = Verdict.of(
                    Status.NO_DATA, table.key() + " has no Delta history and no `loaded-at` to tell its age from");
        } else if (loads.isEmpty()) {
            String missing = column == null
                    ? "no commit in its log that changed data"
                    : "no usable load time in " + column + Sentences.filter(where);
            verdict = Verdict.of(demanded ? Status.FAIL : Status.NO_DATA, table.key() + " has " + missing);
        } else {
            verdict = aged(evidence, loads.get(loads.size() - 1), learned, demanded);
        }
        return List.of(verdict.adding(found.filter(LoadTimes.Found::future)
                        .map(unused -> "load times in the future were passed over")
                        .orElse(null))
                .detail(
                        "read",
                        column == null
                                ? "the table's history"
                                : evidence.hasAllDays() ? null : "the load time of every row")
                .build());
    }

    private Verdict.Builder aged(Evidence evidence, Instant newest, Optional<Duration> learned, boolean demanded) {
        Duration age = newest.isAfter(evidence.now()) ? Duration.ZERO : Duration.between(newest, evidence.now());
        Duration counted = silence.isEmpty() ? age : silence.loudPart(newest, evidence.now(), evidence.quietDays());
        // A learned gap already allows for the days on which the source is silent.
        boolean learn = learned.isPresent() && silence.isEmpty();
        Duration limit = maxAge != null ? maxAge : learn ? learned.get() : USUAL_MAX_AGE;
        boolean stale = counted.compareTo(limit) > 0;
        String opening = table.key() + Sentences.filter(where)
                + (column == null ? " last changed " : " was last loaded ") + Words.duration(age)
                + " ago, at " + newest.truncatedTo(ChronoUnit.SECONDS)
                + (counted.equals(age) ? "" : " (" + Words.duration(counted) + " without its silent days)");
        String against = (learn
                ? " the " + Words.duration(limit) + " that its own rhythm allows"
                : " the limit of " + Words.duration(limit));
        Verdict.Builder verdict = stale && !demanded && learned.isEmpty()
                ? Verdict.of(
                        Status.NOT_ENOUGH_HISTORY,
                        opening + "; not judged: it has no history of regular loads and no `max-age`")
                : Verdict.of(stale ? Status.FAIL : Status.PASS, opening + (stale ? ", past" : ", within") + against)
                        .band(null, null, hours(limit));
        return verdict.observed(hours(counted))
                .detail("unit", "hours")
                .detail("newest", newest)
                .detail(Verdict.STATE, newest);
    }

    /** The known load times, oldest first, ending with the newest that the table shows now. */
    private List<Instant> remembered(Evidence evidence, Optional<LoadTimes.Found> found) {
        Snapshot snapshot = evidence.table();
        Optional<Memory> memory = evidence.recall(Memory.class);
        NavigableSet<Instant> loads = new TreeSet<>();
        if (found.isPresent()) {
            loads.addAll(found.get().times());
            if (!loads.isEmpty()) {
                Instant newest = loads.last();
                memory.ifPresent(old -> old.loads().stream()
                        .filter(time -> time.isBefore(newest))
                        .forEach(loads::add));
            }
        } else {
            Optional<Bookmark> seen = memory.map(Memory::bookmark).filter(snapshot::reaches);
            seen.ifPresent(unused -> loads.addAll(memory.orElseThrow().loads()));
            snapshot.loads(seen.map(Bookmark::version).orElse(-1L), COMMITS_FIRST_READ)
                    .forEach(commit -> loads.add(commit.time()));
        }
        List<Instant> kept =
                loads.stream().skip(Math.max(0, loads.size() - LOADS_KEPT)).toList();
        evidence.remember(new Memory(snapshot.bookmark(), kept));
        return kept;
    }

    private static double hours(Duration duration) {
        return (double) duration.toMillis() / Duration.ofHours(1).toMillis();
    }
}
