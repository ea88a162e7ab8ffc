package io.factwatch.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Prose;
import io.factwatch.store.Explanation;
import io.factwatch.store.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What holds for the message of every failure and error. */
public final class Messages {
    private Messages() {}

    public static void assertReadable(Result result) {
        Explanation said = Explanation.of(result);
        assertThat(Prose.split(said.headline())).as(result.message()).hasSize(1);
        assertThat(said.headline()).contains(result.tableName());
        assertThat(said.effect()).as(result.message()).isNotNull();
        assertThat(said.advice()).as(result.message()).isNotNull();
        assertThat(said.nextStep() == null)
                .as(result.message())
                .isEqualTo(result.job().equals("audit"));
        List<String> prose = Stream.of(said.headline(), said.facts(), said.cause(), said.effect(), said.advice())
                .filter(Objects::nonNull)
                .toList();
        assertThat(result.message())
                .startsWith(said.headline())
                .containsSubsequence(prose)
                .endsWith(Objects.requireNonNullElse(said.nextStep(), "."))
                .doesNotContain("\n", "NaN");
        assertThat(prose)
                .flatMap(Prose::split)
                .allSatisfy(sentence ->
                        assertThat(sentence).hasSizeLessThanOrEqualTo(200).doesNotEndWith("..."));
    }

    /** The words that a real shell makes of a line. */
    public static List<String> words(String line) throws IOException {
        Process shell = new ProcessBuilder("sh", "-c", "printf '%s\\0' " + line).start();
        return List.of(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8).split("\0"));
    }
}
