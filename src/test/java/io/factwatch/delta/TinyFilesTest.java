package io.factwatch.delta;

import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.testing.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which tables are kept after one pass. */
class TinyFilesTest {
    @Test
    void onlyManySmallFilesOfFewBytesAreKept() {
        Version version = new Version(Lab.spark().range(0, 4_000, 1, 2).toDF());
        TinyFiles tiny = new TinyFiles(version, () -> new TinyFiles.Size(2_000, 1 << 20));

        assertThat(tiny.gathered()).isEmpty();
        assertThat(tiny.gather().orElseThrow().count()).isEqualTo(4_000);
        assertThat(tiny.gathered()).isEqualTo(tiny.gather());
        assertThat(List.of(new TinyFiles.Size(1_999, 1 << 20), new TinyFiles.Size(2_000, 1L << 40)))
                .allMatch(size -> new TinyFiles(version, () -> size).gather().isEmpty());
    }
}
