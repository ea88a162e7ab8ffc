package io.factwatch.check.type;

import io.factwatch.check.Check;
import io.factwatch.check.CheckContext;
import io.factwatch.check.Findings;
import io.factwatch.check.Need;
import io.factwatch.check.PastVerdicts;
import io.factwatch.check.Seen;
import io.factwatch.check.SettledHistory;
import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.check.restatement.Evidence;
import io.factwatch.check.restatement.Lateness;
import io.factwatch.check.restatement.Restatement;
import io.factwatch.check.restatement.ValueChanges;
import io.factwatch.common.Field;
import io.factwatch.common.Json;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.delta.Commit;
import io.factwatch.measure.Measure;
import io.factwatch.measure.WallClock;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settled days that changed materially. It goes by figures that other checks take, and reads no row for itself. */
final class RestatementCheck implements Check {
    /**
     * @param failure names the open failure, or is null
     * @param causes the commits that brought it
     * @param acceptance the acceptance that was last acted on
     * @param lost whether the failure's evidence went with the store's state
     * @param values the evidence on rewritten values; null in the state of an earlier release
     */
    record Memory(
            Evidence evidence,
            @Nullable String failure,
            List<Commit> causes,
            @Nullable String acceptance,
            boolean lost,
            @Nullable Map<String, Map<String, byte[]>> values) {}

    private static final double TOLERANCE = 0.02;
    private static final int MOST_METRICS_NAMED = 6;
    private static final int MOST_COMMITS_NAMED = 3;
    private static final int MOST_COMMITS_READ = 50;
    private static final Verdict.Subject TABLE = new Verdict.Subject(null, null, null);

    private final TableConfig table;
    private final double tolerance;
    private final @Nullable Integer settlesAfter;

    RestatementCheck(TableConfig table, CheckConfig config) {
        Settings settings = config.settings();
        this.table = table;
        tolerance = settings.parsed("tolerance", Values::share).orElse(TOLERANCE);
        settlesAfter = settings.parsed("settles-after", Values.days(3_660)).orElse(null);
        if (table.day() == null) {
            settings.problem("restatement needs the table's `day`; for a table without one, use row-count.");
        }
        if (config.where() != null) {
            settings.problem("where", "a restatement is about all of the table's rows.");
        }
    }

    @Override
    public String definition() {
        return String.valueOf(table.day()).toLowerCase(Locale.ROOT) + "|"
                + table.policy().zone().normalized().getId();
    }

    @Override
    public List<Need> needs(Target target) {
        target.day();
        return List.of(new Need.Figures(List.of(Measure.ROWS)));
    }

    @Override
    public boolean guardsHistory() {
        return true;
    }

    @Override
    public SettledHistory settledHistory(CheckContext context) {
        Memory memory = recall(context);
        Restatement found = compare(context, memory);
        ValueChanges values = compareValues(context, memory, found);
        SettledHistory figures = found.settled();
        return new SettledHistory(figures.baseline(), figures.earlier(), restatedDays(found, values), values.earlier());
    }

    @Override
    public List<Need> furtherNeeds(Target target, CheckContext context) {
        return context.settled().restated().isEmpty()
                ? List.of()
                : List.of(new Need.Commits(context.measured().before().bookmark(), MOST_COMMITS_READ, false));
    }

    private static Memory recall(CheckContext context) {
        Memory memory = context.past()
                .recall(Memory.class)
                .orElseGet(() -> new Memory(
                        Evidence.none(), null, List.of(), null, context.past().isOpen(TABLE), null));
        return context.past()
                .adopted()
                .filter(adopted -> !adopted.acceptance().equals(memory.acceptance)
                        && adopted.state().id().equals(memory.failure))
                .map(adopted ->
                        new Memory(memory.evidence.accepted(), null, List.of(), adopted.acceptance(), false, null))
                .orElse(memory);
    }

    private Restatement compare(CheckContext context, Memory memory) {
        Integer retention = table.policy().retention();
        LocalDate today = LocalDate.ofInstant(context.now(), table.policy().zone());
        Lateness loadTimes = Optional.ofNullable(table.loadedAt())
                .flatMap(name -> Field.find(context.schema(), name))
                .filter(field -> WallClock.reads(field.kind()))
                .map(field -> Lateness.ofLoads(
                        new LoadTimes(field, null, table.policy().zone())
                                .lastLoadByDay(context.measured().before())))
                .orElseGet(Lateness::unknown);
        return Restatement.of(
                context,
                memory.evidence,
                loadTimes,
                new Restatement.Terms(tolerance, settlesAfter, retention == null ? null : today.minusDays(retention)));
    }

    @Override
    public Set<LocalDate> rewrittenDays(PastVerdicts past) {
        return past.recall(Memory.class)
                .map(Memory::values)
                .map(ValueChanges::daysOf)
                .orElse(Set.of());
    }

    private ValueChanges compareValues(CheckContext context, Memory memory, Restatement figures) {
        return ValueChanges.find(
                context,
                Objects.requireNonNullElse(memory.values, Map.of()),
                figures,
                Objects.requireNonNullElse(settlesAfter, 0));
    }

    private static NavigableSet<LocalDate> restatedDays(Restatement figures, ValueChanges values) {
        NavigableSet<LocalDate> days = values.days();
        days.addAll(figures.days());
        return days;
    }

    @Override
    public Findings judge(CheckContext context) {
        Memory memory = recall(context);
        Restatement found = compare(context, memory);
        ValueChanges values = compareValues(context, memory, found);
        NavigableSet<LocalDate> days = restatedDays(found, values);
        List<Commit> causes = days.isEmpty()
                ? List.of()
                : Stream.concat(
                                memory.causes.stream(),
                                found.grew() || values.grew()
                                        ? suspects(context.answers().commits())
                                        : Stream.of())
                        .distinct()
                        .limit(MOST_COMMITS_READ)
                        .toList();
        List<String> changes = Stream.concat(
                        found.metrics().stream().map(metric -> metric.describe(found.days())),
                        values.sentences().stream())
                .toList();
        String failure = !days.isEmpty() ? Json.digest(days, causes, memory.acceptance) : memory.lost ? "lost" : null;
        Verdict.Builder verdict = !days.isEmpty()
                ? restated(days, changes, causes)
                : memory.lost
                        ? Verdict.of(
                                Status.FAIL,
                                table.key()
                                        + " was restated, and its earlier figures were lost with the store's state; accept this once you have checked it")
                        : Verdict.of(
                                Status.PASS,
                                context.measured().before().has(Measure.ROWS)
                                        ? "No settled day of " + table.key() + " has changed materially"
                                        : table.key() + " has no earlier figures that could have changed");
        return Findings.of(verdict.offenders(days.size())
                        .rows(context.measured().total(Measure.ROWS))
                        .detail("late_days", found.lateDays())
                        .seen(failure == null ? null : new Seen.State(failure, null)))
                .remembering(new Memory(
                        found.evidence(), failure, causes, memory.acceptance, memory.lost, values.evidence()));
    }

    /** An append can only add, so it is named when nothing else came. */
    private static Stream<Commit> suspects(List<Commit> commits) {
        return commits.stream().allMatch(Commit::onlyAppends)
                ? commits.stream()
                : commits.stream().filter(commit -> !commit.onlyAppends());
    }

    private Verdict.Builder restated(NavigableSet<LocalDate> days, List<String> changes, List<Commit> causes) {
        String span = days.size() == 1
                ? "1 settled day, " + days.first()
                : Words.count(days.size(), "settled day") + " from " + days.first() + " to " + days.last();
        List<String> commits = causes.stream()
                .map(commit -> "version " + commit.version() + " (" + commit.operation() + " at "
                        + Words.minute(commit.time()) + (commit.job() == null ? "" : " by " + commit.job()) + ")")
                .toList();
        String what = Words.list(changes, MOST_METRICS_NAMED);
        Verdict.Builder verdict = Verdict.of(
                        Status.FAIL,
                        table.key() + " was restated on " + span + ": "
                                + (days.size() == 1 ? what.replaceAll("\\bthey (lost|gained)", "it $1") : what))
                .cause(
                        commits.isEmpty()
                                ? null
                                : "it came with " + (commits.size() > 1 ? "one or more of " : "")
                                        + Words.list(commits, MOST_COMMITS_NAMED))
                .detail("first_day", days.first())
                .detail("last_day", days.last());
        causes.stream()
                .findFirst()
                .ifPresent(first -> verdict.detail("first_bad_version", first.version())
                        .detail("first_bad_time", first.time())
                        .detail("first_bad_operation", first.operation())
                        .detail("first_bad_job", first.job()));
        return verdict;
    }

    @Override
    public Symptom symptom(Verdict failure) {
        return Symptom.RESTATED;
    }
}
