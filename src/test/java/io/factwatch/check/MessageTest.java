package io.factwatch.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.factwatch.common.Json;
import io.factwatch.common.Launcher;
import io.factwatch.common.Prose;
import io.factwatch.common.Words;
import io.factwatch.testing.Messages;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class MessageTest {
    @Test
    void aLongListMovesFromTheHeadlineIntoShortSentences() {
        List<String> changes = IntStream.range(0, 30)
                .mapToObj(index -> "column_with_a_long_name_" + index + " was dropped")
                .toList();

        Message message = Message.of("The schema of t differs from the accepted one: " + String.join(", ", changes));

        assertThat(message.headline()).isEqualTo("The schema of t differs from the accepted one.");
        assertThat(message.part(Part.FACTS)).containsSubsequence(changes).doesNotContain("...");
        assertThat(Prose.split(message.text())).allMatch(sentence -> sentence.length() <= 200);
    }

    @Property(tries = 300, seed = "1")
    void noSentenceIsTooLongAndNoLetterIsLost(
            @ForAll @Chars({'x', 'y', 'z', ' ', ',', '(', ')', ';'}) @StringLength(min = 1, max = 12) String unit,
            @ForAll @Chars({'x', ' ', ':', '.'}) @StringLength(max = 300) String end) {
        String text = unit.repeat(90) + end;

        String sentences = Prose.sentences(text);

        assertThat(Prose.split(sentences)).allMatch(sentence -> sentence.length() <= 200);
        assertThat(sentences.replaceAll("\\W", "")).isEqualTo(text.replaceAll("\\W", ""));
    }

    @Test
    void thePartsOutliveTheStoreAndAnAcceptanceEndsThem() {
        Verdict failure = Verdict.of(Status.FAIL, "t is wrong")
                .effect("it hurts")
                .cause("a = 1 explains it")
                .adding("it is new")
                .build();

        Verdict again = Json.read(Json.write(failure), Verdict.class).toBuilder()
                .adding("it grew")
                .build();

        assertThat(again.message())
                .isEqualTo("t is wrong. It is new. It grew. Cause: a = 1 explains it. Effect: It hurts.");
        assertThat(again.details())
                .containsEntry("headline", "t is wrong.")
                .containsEntry("facts", "It is new. It grew.");
        assertThat(again.toBuilder().status(Status.PASS).build().details()).isEmpty();
    }

    @Test
    void aCommandKeepsOddNamesAsText() throws IOException {
        String odd = "gold.it's $(echo x) `y` \"z\" *;\\";

        assertThat(Messages.words(Launcher.of("/my configs/f.conf", "_dev").command("rows", "--table", odd)))
                .containsExactly(
                        "factwatch", "rows", "--config", "/my configs/f.conf", "--store-suffix=_dev", "--table", odd);
    }

    @Test
    void aNameIsSuggestedOnlyWhenItIsClose() {
        List<String> types = List.of("freshness", "sum", "volume", "null-share");

        assertThat(Stream.of("volme", "voluem", "Sums", "null", "null_share")
                        .map(typed -> Words.suggestion(typed, types)))
                .containsExactly(
                        " Did you mean volume?",
                        " Did you mean volume?",
                        " Did you mean sum?",
                        " Did you mean null-share?",
                        " Did you mean null-share?");
        assertThat(Stream.of("reconcile", "x", "", "consumption").map(typed -> Words.suggestion(typed, types)))
                .containsOnly(" The choices: freshness, null-share, sum, volume.");
        assertThat(Words.suggestion(
                        "reconcile",
                        IntStream.range(0, 500)
                                .mapToObj(index -> "table_" + index)
                                .toList()))
                .endsWith(" more.")
                .hasSizeLessThanOrEqualTo(200);
    }
}
