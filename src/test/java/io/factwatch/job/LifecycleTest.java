package io.factwatch.job;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.common.Json;
import io.factwatch.config.TableConfig;
import io.factwatch.testing.Lab;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Which days are due and how failures age, without Spark. */
class LifecycleTest {
    private static final Ledger EMPTY = new Ledger("", null, Set.of(), List.of(), List.of(), null, null, null);

    private Ledger ledger = EMPTY;
    private TableConfig table = table("");

    private static TableConfig table(String settings) {
        return new Lab(Path.of(""))
                .config("tables.t { table = a.b, day = d, " + settings + " }")
                .table("t")
                .config();
    }

    private Agenda plan(Instant now, LocalDate named, Set<LocalDate> changed) {
        return Agenda.plan(
                new Execution(JobKind.RUN, "r", now, named, null),
                table,
                table.policy().lag(),
                ledger,
                changed,
                Set.of(),
                unused -> null);
    }

    /** Runs a check that fails on the bad days. */
    private List<Settlement.Entry> run(Instant now, LocalDate named, Set<LocalDate> changed, Set<LocalDate> bad) {
        Agenda agenda = plan(now, named, changed);
        Settlement settlement = new Settlement(ledger, agenda.days().newest(), now);
        List<Verdict> verdicts = agenda.days().judged().stream()
                .map(day -> Verdict.of(bad.contains(day) ? Status.FAIL : Status.PASS, "")
                        .about(null, null, day)
                        .build())
                .toList();
        ledger = Json.read(Json.write(settlement.judged(verdicts, agenda, List.of(), null, null, 0L)), Ledger.class);
        return settlement.entries();
    }

    @Test
    void aDayIsCompleteAfterItsLagInItsZone() {
        table = table("lag = 6h, time-zone = Asia/Tokyo");
        assertThat(plan(Instant.parse("2026-01-10T20:59:59Z"), null, Set.of()).due())
                .containsExactly(LocalDate.of(2026, 1, 9));
        assertThat(plan(Instant.parse("2026-01-10T21:00:00Z"), null, Set.of()).due())
                .containsExactly(LocalDate.of(2026, 1, 10));
    }

    @Test
    void daysPastRetentionAreNeverJudged() {
        table = table("retention = 5d");
        run(night(0), null, Set.of(), Set.of());
        assertThat(plan(night(9), null, Set.of(day(1))).days().judged())
                .containsExactly(day(5), day(6), day(7), day(8), day(9));
    }

    @Test
    void aNamedDayLeavesTheOthersForLater() {
        run(night(5), null, Set.of(), Set.of());
        assertThat(run(night(8), day(2), Set.of(day(4)), Set.of()))
                .extracting(entry -> entry.verdict().day())
                .containsExactly(day(2));
        assertThat(plan(night(8), null, Set.of()).due()).containsExactly(day(4), day(6), day(7), day(8));
    }

    @Test
    void anErrorKeepsFailuresOpenAndChangedDaysWaiting() {
        run(night(5), null, Set.of(), Set.of(day(5)));
        Settlement settlement = new Settlement(ledger, day(5), night(5));
        ledger = settlement.erred(Verdict.of(Status.ERROR, "").build(), Set.of(day(1)));
        assertThat(settlement.entries())
                .extracting(entry -> entry.verdict().status())
                .containsExactly(Status.ERROR, Status.FAIL);
        assertThat(plan(night(5), null, Set.of()).days().judged()).containsExactly(day(1), day(5));
    }

    @Property(seed = "6")
    void noDayIsSkippedAndEveryFailureLastsADay(@ForAll long seed) {
        Random random = new Random(seed);
        Set<LocalDate> bad = random.ints(8, 1, 30).mapToObj(Lab::day).collect(toSet());
        ledger = EMPTY;
        Set<LocalDate> seen = new HashSet<>();
        Map<LocalDate, Instant> opened = new HashMap<>();
        Instant now = night(0);
        while (now.isBefore(night(30))) {
            Instant clock = now;
            List<Settlement.Entry> entries = run(clock, null, Set.of(), bad);
            assertThat(run(clock, null, Set.of(), bad))
                    .as("a retry")
                    .containsAll(entries.stream()
                            .filter(entry -> entry.verdict().status() == Status.FAIL)
                            .toList());
            entries.forEach(entry -> seen.add(entry.verdict().day()));
            List<LocalDate> failing = entries.stream()
                    .map(Settlement.Entry::verdict)
                    .filter(verdict -> verdict.status() == Status.FAIL)
                    .map(Verdict::day)
                    .toList();
            failing.forEach(day -> opened.putIfAbsent(day, clock));
            opened.forEach((day, since) ->
                    assertThat(failing.contains(day)).isEqualTo(clock.isBefore(since.plus(Duration.ofHours(24)))));
            now = now.plus(Duration.ofHours(1 + random.nextInt(60)));
        }
        assertThat(seen)
                .containsExactlyInAnyOrderElementsOf(
                        day(0).datesUntil(ledger.judgedThrough().plusDays(1)).toList());
    }
}
