package io.factwatch.check.type;

import static java.util.stream.Collectors.toSet;

import io.factwatch.baseline.Cadence;
import io.factwatch.check.Check;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Coverage;
import io.factwatch.check.Findings;
import io.factwatch.check.Need;
import io.factwatch.check.Seen;
import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.check.series.Sentences;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.Severity;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.delta.Bookmark;
import io.factwatch.delta.Commit;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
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
    private final @Nullable Duration blockAge;
    private final Silence silence;

    FreshnessCheck(TableConfig table, CheckConfig config) {
        Settings settings = config.settings();
        this.table = table;
        where = config.where();
        column = settings.text("column").orElse(table.loadedAt());
        maxAge = settings.parsed("max-age", Values::duration).orElse(null);
        blockAge = settings.parsed("block-max-age", Values::duration).orElse(null);
        if (blockAge != null && (maxAge == null || blockAge.compareTo(maxAge) < 0)) {
            settings.problem(
                    "block-max-age", "the age that blocks is the wider limit, so it needs a `max-age` at or below it.");
        }
        silence = Silence.read(settings, table.policy());
        if (where != null && column == null) {
            settings.problem("where", "a filter needs a load time in the rows: set the table's `loaded-at`.");
        }
    }

    private Optional<LoadTimes> loadTimes(StructType schema) {
        return Optional.ofNullable(column)
                .map(name -> new LoadTimes(
                        Field.resolve(schema, name), where, table.policy().zone()));
    }

    @Override
    public String definition() {
        return String.valueOf(column).toLowerCase(Locale.ROOT);
    }

    @Override
    public List<Need> needs(Target target) {
        List<Need> needs = new ArrayList<>();
        loadTimes(target.table().schema())
                .filter(unused -> target.isMeasuredByDay())
                .ifPresent(times -> needs.add(new Need.Figures(Stream.concat(
                                Stream.of(times.newest()),
                                times.hours(target.day().orElseThrow()).filter(unused -> learnsHours()).stream())
                        .toList())));
        if (column != null || maxAge != null) {
            needs.add(new Need.RowCount());
        }
        if (maxAge == null || !silence.isEmpty()) {
            needs.add(new Need.Calendar());
        }
        return needs;
    }

    /** Another column may hold the times of events, which spread over a day that is loaded at once. */
    private boolean learnsHours() {
        return maxAge == null && column != null && column.equalsIgnoreCase(table.loadedAt());
    }

    @Override
    public List<Need> furtherNeeds(Target target, CheckContext context) {
        return loadTimes(context.schema())
                .map(times -> times.unsettled(target, context))
                .orElseGet(() -> List.of(new Need.Commits(
                        context.past()
                                .recall(Memory.class)
                                .map(Memory::bookmark)
                                .orElse(null),
                        COMMITS_FIRST_READ,
                        true)));
    }

    @Override
    public Findings judge(CheckContext context) {
        Optional<LoadTimes.Found> found = loadTimes(context.schema()).map(times -> times.find(context, learnsHours()));
        List<Instant> loads = loads(context, found);
        Optional<Duration> learned = maxAge != null
                        || loads.isEmpty()
                        || Duration.between(loads.get(0), loads.get(loads.size() - 1))
                                        .compareTo(SHORTEST_RHYTHM)
                                < 0
                ? Optional.empty()
                : Cadence.allowedGap(
                        loads, table.policy().zone(), context.answers().quietDays());
        boolean demanded = column != null || maxAge != null;
        Verdict.Builder verdict;
        if (demanded && context.answers().rows() == 0) {
            verdict = Verdict.of(Status.FAIL, table.key() + " is empty, so nothing in it is fresh");
        } else if (column == null && !context.hasCommits()) {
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
            verdict = aged(context, loads.get(loads.size() - 1), learned, demanded);
        }
        if (loads.isEmpty() || (demanded && context.answers().rows() == 0)) {
            // With no load to count from, an acceptance lasts one allowed gap from now.
            verdict.seen(new Seen.Stall(
                    Instant.EPOCH,
                    hours(Duration.between(Instant.EPOCH, context.now())),
                    hours(Objects.requireNonNullElse(maxAge, USUAL_MAX_AGE))));
        }
        return Findings.of(verdict.adding(found.filter(LoadTimes.Found::future)
                                .map(unused -> "Load times in the future were ignored")
                                .orElse(null))
                        .detail(
                                "read",
                                column == null
                                        ? "the table's history"
                                        : context.measured().hasAllDays() ? null : "the load time of every row"))
                .remembering(new Memory(
                        context.bookmark(), loads.subList(Math.max(0, loads.size() - LOADS_KEPT), loads.size())));
    }

    private Verdict.Builder aged(CheckContext context, Instant newest, Optional<Duration> learned, boolean demanded) {
        Duration age = newest.isAfter(context.now()) ? Duration.ZERO : Duration.between(newest, context.now());
        Duration counted = silence.isEmpty()
                ? age
                : silence.loudPart(newest, context.now(), context.answers().quietDays());
        // A learned gap already allows for the days on which the source is silent.
        boolean learn = learned.isPresent() && silence.isEmpty();
        Duration limit = maxAge != null ? maxAge : learn ? learned.get() : USUAL_MAX_AGE;
        boolean stale = counted.compareTo(limit) > 0;
        String opening = table.key() + Sentences.filter(where)
                + (column == null ? " last changed " : " was last loaded ") + Words.duration(age)
                + " ago, at " + Words.minute(newest)
                + (counted.equals(age) ? "" : " (" + Words.duration(counted) + " without its silent days)");
        String against = (learn
                ? " the " + Words.duration(limit) + " that its own rhythm allows"
                : " the limit of " + Words.duration(limit));
        Verdict.Builder verdict = stale && !demanded && learned.isEmpty()
                ? Verdict.of(
                                Status.NOT_ENOUGH_HISTORY,
                                opening + "; not judged: it has no history of regular loads and no `max-age`")
                        .depth(Coverage.Depth.LIMITS)
                : Verdict.of(stale ? Status.FAIL : Status.PASS, opening + (stale ? ", past" : ", within") + against)
                        .band(null, null, hours(limit));
        if (blockAge != null && counted.compareTo(blockAge) > 0) {
            verdict.severity(Severity.BLOCK).adding("it blocks because it is past " + Words.duration(blockAge));
        }
        return verdict.observed(hours(counted))
                .detail("unit", "hours")
                .detail("newest", newest)
                .seen(new Seen.Stall(newest, hours(counted), hours(limit)));
    }

    @Override
    public Symptom symptom(Verdict failure) {
        return Symptom.STALE;
    }

    /** The known load times, oldest first, ending with the newest that the table shows now. */
    private static List<Instant> loads(CheckContext context, Optional<LoadTimes.Found> found) {
        NavigableSet<Instant> loads = new TreeSet<>(found.map(LoadTimes.Found::times)
                .orElseGet(() ->
                        context.answers().commits().stream().map(Commit::time).toList()));
        // Remembered times fill in what lies before those found. A column that shows none has none.
        Instant before = loads.isEmpty()
                ? (found.isPresent() ? Instant.MIN : Instant.MAX)
                : found.isPresent() ? loads.last() : loads.first();
        Set<Instant> hours =
                loads.stream().map(time -> time.truncatedTo(ChronoUnit.HOURS)).collect(toSet());
        context.past()
                .recall(Memory.class)
                .ifPresent(old -> old.loads().stream()
                        .filter(time -> time.isBefore(before)
                                && !(found.isPresent() && hours.contains(time.truncatedTo(ChronoUnit.HOURS))))
                        .forEach(loads::add));
        return List.copyOf(loads);
    }

    private static double hours(Duration duration) {
        return (double) duration.toMillis() / Duration.ofHours(1).toMillis();
    }
}
