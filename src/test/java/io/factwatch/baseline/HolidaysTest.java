package io.factwatch.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HolidaysTest {
    private static Optional<String> reason(String country, String day) {
        return Holidays.of(country).reason(LocalDate.parse(day));
    }

    @Test
    void namesAHoliday() {
        assertThat(reason("us", "2024-11-28")).contains("Thanksgiving Day");
        assertThat(reason("US", "2024-11-27")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2022-12-25", "2022-12-26", "2021-12-31", "2022-01-01", "2020-07-03", "2020-07-04"})
    void knowsAHolidayAndTheDayOnWhichItIsObserved(String day) {
        assertThat(reason("US", day)).isPresent();
    }

    @Test
    void knowsSubdivisions() {
        assertThat(reason("GB-SCT", "2024-08-05")).isPresent();
        assertThat(reason("GB", "2024-08-05")).isEmpty();
        assertThat(reason("GB", "2024-08-26")).isPresent();
    }

    @Test
    void refusesUnknownCodesWithTheValidOnes() {
        assertThat(Holidays.countries()).contains("US", "GB", "DE").doesNotContain("UK");
        assertThatThrownBy(() -> Holidays.of("UK")).hasMessageContaining("GB");
        assertThatThrownBy(() -> Holidays.of("GB-XYZ")).hasMessageContaining("GB-SCT");
    }

    @Test
    void listedDaysAddToACountrys() {
        QuietDays both = Holidays.of("US").or(day -> Optional.of("listed"));

        assertThat(both.reason(LocalDate.parse("2024-11-28"))).contains("Thanksgiving Day");
        assertThat(both.reason(LocalDate.parse("2024-11-27"))).contains("listed");
    }
}
