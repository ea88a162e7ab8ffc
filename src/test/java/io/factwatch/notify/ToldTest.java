package io.factwatch.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.factwatch.check.Status;
import io.factwatch.common.Json;
import io.factwatch.config.Severity;
import io.factwatch.notify.Failure.Level;
import io.factwatch.store.Result;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ToldTest {
    private Told told = Told.NOTHING;

    private static Failure failure(String check, Level level, int day, double excess) {
        return new Failure(
                "orders",
                check,
                null,
                null,
                day < 0 ? null : LocalDate.ofEpochDay(day),
                level,
                excess,
                "Wrong.",
                Instant.EPOCH,
                null,
                null,
                Map.of());
    }

    /** The notices of one job, after which the state goes through the store. */
    private List<String> job(boolean delivered, Failure... open) {
        Told next = told.updatedTo(List.of(open));
        told = Json.read(Json.write(delivered ? next.delivered() : next), Told.class);
        return next.unsent().stream()
                .map(notice -> notice.event() + " " + notice.failure().check())
                .toList();
    }

    @Test
    void aFailureIsToldWhenItOpensGetsWorseAndCloses() {
        assertThat(job(true, failure("a", Level.WARN, -1, 10))).containsExactly("OPENED a");
        assertThat(job(true, failure("a", Level.WARN, -1, 14))).isEmpty();
        assertThat(job(true, failure("a", Level.WARN, -1, 15))).containsExactly("WORSE a");
        assertThat(job(true, failure("a", Level.WARN, -1, 2))).isEmpty();
        assertThat(job(true, failure("a", Level.WARN, -1, 15))).isEmpty();
        assertThat(job(true, failure("a", Level.BLOCK, -1, 15))).containsExactly("WORSE a");
        assertThat(job(true)).containsExactly("CLOSED a");
        assertThat(told).isEqualTo(Told.NOTHING);
    }

    @Test
    void theDaysOfACheckAreOneFailure() {
        assertThat(job(true, failure("a", Level.WARN, 1, 5), failure("a", Level.WARN, 2, 5)))
                .containsExactly("OPENED a");
        assertThat(job(true, failure("a", Level.WARN, 2, 5))).isEmpty();
        assertThat(job(true, failure("a", Level.WARN, 3, 5))).containsExactly("WORSE a");
    }

    @Test
    void anErrorDoesNotCloseTheFailureThatItHides() {
        job(true, failure("a", Level.BLOCK, -1, 5));
        assertThat(job(true, failure("a", Level.ERROR, -1, 0))).containsExactly("OPENED a");
        assertThat(told.updatedTo(List.of(failure("a", Level.BLOCK, -1, 5))).unsent())
                .extracting(Notice::event, notice -> notice.failure().level())
                .containsExactly(tuple(Notice.Event.CLOSED, Level.ERROR));
    }

    @Test
    void whatCameAndWentUnheardIsStillTold() {
        job(false, failure("a", Level.WARN, -1, 1), failure("b", Level.WARN, -1, 1));
        assertThat(job(true, failure("b", Level.BLOCK, -1, 1))).containsExactly("OPENED_AND_CLOSED a", "OPENED b");
    }

    @Test
    void aFigureIsWorseTheFurtherItIsOutButAStallIsNot() {
        BiFunction<String, Double, Double> excess = (type, observed) -> Failure.of(
                        new Result(
                                "r",
                                Instant.EPOCH,
                                "run",
                                "t",
                                null,
                                "c",
                                type,
                                null,
                                null,
                                null,
                                Status.FAIL,
                                Severity.WARN,
                                observed,
                                null,
                                100.0,
                                200.0,
                                null,
                                "Wrong.",
                                null,
                                null,
                                Map.of()),
                        Instant.EPOCH)
                .excess();
        assertThat(excess.apply("sum", 10.0)).isGreaterThan(excess.apply("sum", 90.0));
        assertThat(excess.apply("sum", 900.0)).isGreaterThan(excess.apply("sum", 300.0));
        assertThat(excess.apply("freshness", 900.0)).isEqualTo(excess.apply("freshness", 300.0));
    }

    /** Three bits of a job say which checks fail, and the fourth whether the webhook can be reached. */
    @Property(tries = 200, seed = "1")
    void aReaderOfTheMessagesKnowsWhatIsOpenAndAllThatWas(
            @ForAll @Size(max = 12) List<@IntRange(max = 15) Integer> jobs) {
        told = Told.NOTHING;
        Set<String> believed = new HashSet<>();
        Set<String> heard = new HashSet<>();
        Set<String> failed = new HashSet<>();
        for (int bits : jobs) {
            List<String> open = Stream.of(1, 2, 4)
                    .filter(bit -> (bits & bit) != 0)
                    .map(String::valueOf)
                    .toList();
            Failure[] failures = open.stream()
                    .map(check -> failure(check, Level.BLOCK, -1, 1))
                    .toArray(Failure[]::new);
            failed.addAll(open);
            List<String> notices = job(bits >= 8, failures);
            if (bits >= 8) {
                for (String notice : notices) {
                    String check = notice.substring(notice.length() - 1);
                    heard.add(check);
                    if (notice.contains("CLOSED")) {
                        believed.remove(check);
                    } else {
                        believed.add(check);
                    }
                }
                assertThat(believed).containsExactlyInAnyOrderElementsOf(open);
                assertThat(heard).isEqualTo(failed);
                assertThat(job(true, failures)).isEmpty();
            }
        }
    }
}
