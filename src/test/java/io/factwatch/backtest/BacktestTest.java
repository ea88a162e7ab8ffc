package io.factwatch.backtest;

import static io.factwatch.testing.Lab.day;
import static io.factwatch.testing.Lab.night;
import static io.factwatch.testing.Lab.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.factwatch.job.BacktestOptions;
import io.factwatch.job.CheckReplay;
import io.factwatch.job.Incident;
import io.factwatch.job.IncidentLog;
import io.factwatch.job.IncidentScore;
import io.factwatch.testing.Lab;
import io.factwatch.testing.Reads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacktestTest {
    @Test
    void replaysLikeARunAndRecommendsWhatCanBePasted(@TempDir Path folder) throws TimeoutException {
        Lab lab = new Lab(folder);
        lab.append(
                "t",
                rows(
                        0,
                        119,
                        "IF(n % 7 > 4, 500, 1000) * CASE n WHEN 70 THEN 60 WHEN 100 THEN 82 ELSE 97 + pmod(hash(n), 7) END DIV 100"));
        String table =
                "tables.t { table = ./t, day = d, checks { freshness = off, null-share = off, distribution = off, %s } }";
        String config = table.formatted("volume { baseline = same-weekday, tolerance = 25%, severity = block }");
        List<CheckReplay> replays = new ArrayList<>();
        assertThat(Reads.during(
                        lab.path("t"),
                        () -> replays.addAll(lab.at(night(119), config)
                                .backtest(BacktestOptions.lastQuarter().withBadDays(day(70), day(100))))))
                .isEqualTo(1);
        CheckReplay replay = replays.get(0);
        assertThat(lab.path("store")).doesNotExist();
        assertThat(replay.results()).hasSize(90);
        assertThat(replay.firedOn()).containsExactly(day(70));
        assertThat(CheckReplay.ratio(replay.worst().orElseThrow())).isCloseTo(0.6, within(0.02));
        assertThat(replay.recommended().config()).contains("tolerance = 10%", "severity = block");
        assertThat(lab.at(night(119), table.formatted(replay.recommended().config()))
                        .backtest(BacktestOptions.lastQuarter())
                        .get(0)
                        .firedOn())
                .containsExactly(day(70), day(100));

        lab.run(29, config);
        // A run goes on to give the effect and the next step.
        assertThat(Lab.results(lab.run(119, config), "t", "volume"))
                .zipSatisfy(
                        replay.results(),
                        (ran, replayed) -> assertThat(ran.message()).startsWith(replayed.message()));

        IncidentLog log = lab.at(night(119), config).incidents();
        log.mark(log.list().get(0).id(), Incident.Mark.REAL, null);
        log.record("t", null, List.of(day(100)), "finance noticed");
        assertThat(IncidentScore.of(log.list()).sentence())
                .isEqualTo("Monitoring found 1 of 2 real incidents first (50%).");
        assertThat(Reads.during(
                        lab.path("t"),
                        () -> replays.addAll(lab.at(night(119), config).backtest(BacktestOptions.lastQuarter()))))
                .as("the measurements are stored")
                .isZero();
        assertThat(replays.get(1).recommended())
                .as("the marks stand for the bad days")
                .isEqualTo(replay.recommended());
    }

    @Test
    void aFalseAlarmRulesOutTheSettingsThatRaiseIt() {
        CheckReplay.Candidate tight = new CheckReplay.Candidate("tight", "", Set.of(day(1), day(2)), 1);
        CheckReplay.Candidate other = new CheckReplay.Candidate("other", "", Set.of(day(1), day(3)), 2);
        assertThat(Tuning.recommend(List.of(tight, other), Set.of(day(1)), Set.of()))
                .contains(tight);
        assertThat(Tuning.recommend(List.of(tight, other), Set.of(day(1)), Set.of(day(2))))
                .contains(other);
        assertThat(Tuning.recommend(List.of(tight, other), Set.of(day(4)), Set.of()))
                .isEmpty();
    }
}
