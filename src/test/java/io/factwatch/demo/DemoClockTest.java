package io.factwatch.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.config.ConfigFile;
import io.factwatch.lifecycle.Execution;
import io.factwatch.lifecycle.JobKind;
import io.factwatch.testing.Lab;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemoClockTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({"1, 2026-03-07", "4, 2026-03-10", "9, 2026-03-15", "100, 2026-03-15"})
    void onAnyDateAndInAnyZoneTheLastNightIsTheOneToCheck(int nights, LocalDate last) throws IOException {
        Demo.writeConfig(folder.resolve("factwatch.conf"), nights);
        ResolvedConfig config = ResolvedConfig.read(ConfigFile.at(folder.resolve("factwatch.conf")));

        for (LocalDate today :
                LocalDate.of(2025, 12, 1).datesUntil(LocalDate.of(2029, 1, 1)).toList()) {
            for (String zone : List.of("Pacific/Kiritimati", "Europe/Berlin", "Pacific/Pago_Pago")) {
                Clock real = Clock.fixed(today.atStartOfDay(ZoneId.of(zone)).toInstant(), ZoneId.of(zone));
                Execution run =
                        new Execution(JobKind.RUN, "r", config.clock(real).instant(), null, null);
                assertThat(run.now()).isEqualTo(last.plusDays(1) + "T05:00:00Z");
                assertThat(run.target(config.table("orders").config(), Duration.ZERO))
                        .isEqualTo(last);
            }
        }
    }

    @Test
    void otherTablesAreNeverCheckedByAClockThatStandsStill() {
        Lab lab = new Lab(folder);
        Clock real = Clock.systemUTC();

        assertThat(lab.config("tables.t.table = ./orders").clock(real)).isSameAs(real);
        for (String own : List.of(
                "tables.orders.table = gold.orders",
                "tables.t.table = ./t",
                "tables.t.table = ./orders",
                "schemas.s.schema = gold")) {
            assertThatThrownBy(() -> lab.config("demo-clock = \"2026-03-16T05:00:00Z\"\n" + own))
                    .hasMessageContaining("Remove this line to watch tables of your own");
        }
    }
}
