package io.factwatch.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.Json;
import io.factwatch.config.Webhook;
import io.factwatch.notify.Failure.Level;
import io.factwatch.testing.Failures;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class PayloadTest {
    private static Notice notice(
            String table, String check, Level level, String message, String owner, String runbook) {
        return new Notice(
                Notice.Event.OPENED,
                new Failure(table, check, null, null, null, level, 0, message, Instant.EPOCH, owner, runbook, Map.of()),
                1);
    }

    private static String write(Webhook.Format format, List<Notice> notices) {
        return Payload.of(format).write(new Digest(notices));
    }

    private static List<String> texts(String json) {
        return Json.read(json, JsonNode.class).get("blocks").findValues("text").stream()
                .map(text -> text.isObject() ? text.get("text").asText() : text.asText())
                .toList();
    }

    @Test
    void textStaysText() {
        String markup =
                "<!channel> <@U1> <at>all</at> [a](https://example.com) {{DATE(2026-01-01T00:00:00Z)}} &lt;\nCLOSED";
        List<Notice> notices =
                List.of(notice("<!channel>", "c", Level.BLOCK, markup, markup, "https://example.com/><!here"));

        String slack = write(Webhook.Format.SLACK, notices);
        assertThat(slack)
                .doesNotContain("<", ">", "\"type\":\"mrkdwn\"", "\\n")
                .contains("&lt;!channel&gt; &lt;@U1&gt;", "&amp;lt;");
        String teams = write(Webhook.Format.TEAMS, notices);
        assertThat(teams).doesNotContain("<at>", "{{", "\"TextBlock\"", "entities", "OpenUrl");
        assertThat(teams.replace("\u200B", "")).contains(markup.replace('\n', ' '));
        assertThat(Json.read(write(Webhook.Format.JSON, notices), JsonNode.class)
                        .at("/events/0/message")
                        .asText())
                .isEqualTo(markup);
    }

    @Test
    void aLoadThatRanTwiceIsOneStoryInParts() {
        List<Notice> notices = Failures.loadedTwice("orders").stream()
                .map(result -> new Notice(Notice.Event.OPENED, Failure.of(result, Instant.EPOCH), 1))
                .toList();

        assertThat(texts(write(Webhook.Format.SLACK, notices)))
                .containsExactly(
                        "Factwatch: 4 failures opened in orders", """
            BLOCK: orders fails grain.
            Cause: It ran twice.
            Effect: It is too high.
            Related: orders fails duplicate-rate.
            Related: orders fails volume.
            Related: orders fails revenue.
            Next step: Look:""", "factwatch rows --table orders", "Owner: sales");
        assertThat(write(Webhook.Format.TEAMS, notices))
                .containsOnlyOnce("Cause: It ran twice.")
                .contains("\"fontType\":\"Monospace\",\"text\":\"factwatch rows --table orders\"");
        JsonNode events =
                Json.read(write(Webhook.Format.JSON, notices), JsonNode.class).get("events");
        assertThat(events.findValuesAsText("story")).containsExactly("1", "1", "1", "1");
        assertThat(events.at("/0/next_step").asText()).isEqualTo("factwatch rows --table orders");
    }

    @Test
    void whatAnEarlierVersionToldStillShowsInParts() {
        Failure old = Json.read("""
            {"table": "t", "check": "grain", "level": "BLOCK", "excess": 2, "openedAt": "2026-01-01T00:00:00Z",
             "message": "t has 2 duplicated keys; likely a replay."}""", Failure.class);

        assertThat(texts(write(Webhook.Format.SLACK, List.of(new Notice(Notice.Event.OPENED, old, 1)))))
                .contains("BLOCK: t has 2 duplicated keys.\nCause: Likely a replay.");
    }

    @Test
    void aRunbookIsALink() {
        List<Notice> notices = List.of(notice("t", "c", Level.WARN, "Wrong.", "sales", "https://example.com/?a=1&b=2"));
        assertThat(texts(write(Webhook.Format.SLACK, notices)))
                .containsExactly(
                        "Factwatch: 1 failure opened in t",
                        "WARN: Wrong.",
                        "Owner: sales",
                        "<https://example.com/?a=1&amp;b=2|Runbook>");
        JsonNode card =
                Json.read(write(Webhook.Format.TEAMS, notices), JsonNode.class).at("/attachments/0");
        assertThat(card.get("contentType").asText()).isEqualTo("application/vnd.microsoft.card.adaptive");
        assertThat(card.at("/content/body/2/inlines/1/selectAction/url").asText())
                .isEqualTo("https://example.com/?a=1&b=2");
    }

    @Test
    void aDigestStartsWithWhatBlocksAndGivesEachTableItsTurn() {
        List<Notice> notices = new ArrayList<>();
        IntStream.range(0, 3000)
                .forEach(index ->
                        notices.add(notice("loud", "c" + index, Level.WARN, "Loud " + "x".repeat(300), "o", "r")));
        notices.add(notice("quiet", "c", Level.WARN, "Quiet.", "o", "r"));
        Stream.of("a", "b", "c")
                .forEach(check -> notices.add(
                        notice("gone", check, Level.ERROR, check + " could not be evaluated: no table.", "o", "r")));
        notices.add(notice("broken", "c", Level.BLOCK, "Broken.", "o", "r"));

        assertThat(texts(write(Webhook.Format.SLACK, notices)))
                .containsSubsequence(
                        "Factwatch: 3,005 failures opened in 4 tables",
                        "BLOCK: Broken.",
                        "ERROR: a could not be evaluated.\nCause: No table.\nThe same error stops b, c.",
                        "WARN: Quiet.",
                        "And 2,987 more, in loud. The store's open_failures lists all that are open.");
        String json = write(Webhook.Format.JSON, notices);
        JsonNode body = Json.read(json, JsonNode.class);
        assertThat(json.length()).isBetween(999_000, 1_000_000);
        assertThat(body.get("events").size() + body.get("omitted").asInt()).isEqualTo(3005);
    }

    @Property(tries = 40, seed = "1")
    void everyMessageFitsAndShowsAFailure(
            @ForAll @StringLength(min = 1, max = 3) String unit,
            @ForAll boolean escapes,
            @ForAll @IntRange(min = 1, max = 2000) int length,
            @ForAll @IntRange(min = 1, max = 60) int count) {
        String text = (escapes ? unit + "&<a\uD83D\uDE00\"" : unit).repeat(length);
        List<Notice> notices = IntStream.range(0, count)
                .mapToObj(index -> notice(index + text, "c", Level.BLOCK, text, text, text))
                .toList();

        String slack = write(Webhook.Format.SLACK, notices);
        JsonNode blocks = Json.read(slack, JsonNode.class).get("blocks");
        assertThat(blocks.size()).isLessThanOrEqualTo(50);
        assertThat(blocks.at("/0/text/text").asText()).hasSizeLessThanOrEqualTo(150);
        assertThat(blocks.at("/1/text/text").asText()).startsWith("BLOCK: ");
        assertThat(texts(slack))
                .allSatisfy(
                        each -> assertThat(each).hasSizeBetween(1, 3000).doesNotContainPattern("&(?!amp;|lt;|gt;)"));
        assertThat(slack.getBytes(StandardCharsets.UTF_8)).hasSizeLessThanOrEqualTo(12_000);
        String teams = write(Webhook.Format.TEAMS, notices);
        assertThat(teams).contains("BLOCK: ");
        assertThat(teams.getBytes(StandardCharsets.UTF_8)).hasSizeLessThanOrEqualTo(14_000);
    }
}
