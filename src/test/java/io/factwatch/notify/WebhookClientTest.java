package io.factwatch.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.factwatch.notify.Receiver.Answer;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookClientTest {
    private static final WebhookClient QUICK =
            new WebhookClient(Duration.ofSeconds(5), Duration.ofMillis(1), Duration.ofSeconds(2));

    @AutoClose
    private final Receiver receiver = new Receiver();

    private final URI address = URI.create(receiver.url());

    WebhookClientTest() throws IOException {}

    @Test
    void itWaitsAsLongAsItIsAskedTo() {
        receiver.answer(new Answer(503), new Answer(429, "Retry-After", "1"));
        long start = System.nanoTime();
        QUICK.post(address, "\"größer\"");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        assertThat(receiver.take()).hasSize(3).containsOnly("\"größer\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        429 | Retry-After | 3600       | 1 | it answered HTTP 429 and asked for a pause of 3,600 seconds
        500 | Retry-After | soon       | 3 | it answered HTTP 500, in 3 attempts
        404 | Server      | test       | 1 | it answered HTTP 404, so its address may be wrong or revoked
        302 | Location    | /elsewhere | 1 | it answered HTTP 302, so its address may be wrong or revoked
        400 | Server      | test       | 1 | it answered HTTP 400, so check its `format`
        """)
    void aRefusalIsToldWithoutTheAddress(int status, String header, String value, int requests, String cause) {
        Answer answer = new Answer(status, header, value);
        receiver.answer(answer, answer, answer);
        assertThatThrownBy(() -> QUICK.post(address, "{}")).hasMessage(cause).hasNoCause();
        assertThat(receiver.take()).hasSize(requests);
    }

    @Test
    void silenceEndsWithTheTimeout() {
        receiver.answer(new Answer(0));
        assertThatThrownBy(() ->
                        new WebhookClient(Duration.ofMillis(200), Duration.ZERO, Duration.ZERO).post(address, "{}"))
                .hasMessageStartingWith("it did not answer within");
    }

    @Test
    void aReceiverThatIsGoneIsTriedThreeTimes() {
        receiver.close();
        assertThatThrownBy(() -> QUICK.post(address, "{}"))
                .hasMessage("its host could not be reached, in 3 attempts")
                .hasNoCause();
    }

    @Test
    void retryAfterMayBeADateOrAnyNumber() {
        Instant now = Instant.parse("2026-03-10T05:00:00Z");
        assertThat(WebhookClient.retryAfter("Tue, 10 Mar 2026 05:00:42 GMT", now))
                .hasSeconds(42);
        assertThat(WebhookClient.retryAfter("0.5", now)).hasSeconds(1);
        assertThat(WebhookClient.retryAfter("9".repeat(40), now)).hasSeconds(Integer.MAX_VALUE);
    }
}
