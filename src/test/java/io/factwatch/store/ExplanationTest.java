package io.factwatch.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ExplanationTest {
    @Test
    void aRowWithOnlyAMessageIsTakenApartAtItsClauses() {
        String message =
                "orders has 9 duplicated keys on (id), 5% above 3 (its usual; allowed: 0); the table is described"
                        + " as: One row per order; likely a replay; they came with version 8 (MERGE); amount is overstated by 12;"
                        + " `rows --table orders --check grain` prints the rows.";

        assertThat(Explanation.of(message, Map.of("cause", "replay")))
                .isEqualTo(new Explanation(
                        "orders has 9 duplicated keys on (id), 5% above 3 (its usual; allowed: 0).",
                        "The table is described as: One row per order.",
                        "Likely a replay. They came with version 8 (MERGE).",
                        "amount is overstated by 12.",
                        "`rows --table orders --check grain` prints the rows.",
                        null));
        assertThat(Explanation.of("The check grain on t could not be evaluated: it is gone; so is u.", Map.of()))
                .isEqualTo(new Explanation(
                        "The check grain on t could not be evaluated.",
                        null,
                        "It is gone; so is u.",
                        null,
                        null,
                        null));
    }
}
