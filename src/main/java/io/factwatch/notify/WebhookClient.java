package io.factwatch.notify;

import io.factwatch.common.FactwatchException;
import io.factwatch.common.Words;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Posts a message. Neither an exception's text nor the receiver's answer is passed on, since both can quote the address.
 *
 * @param timeout for connecting, and for each answer
 * @param firstPause before the second attempt, unless the receiver asks for longer; it then doubles
 * @param patience the most that all pauses together may take
 */
record WebhookClient(Duration timeout, Duration firstPause, Duration patience) {
    static final WebhookClient USUAL =
            new WebhookClient(Duration.ofSeconds(10), Duration.ofSeconds(1), Duration.ofSeconds(60));

    private static final int ATTEMPTS = 3;

    /** A fault that may pass, and how long the receiver wants to be left alone. */
    private record Setback(String cause, Duration retryAfter) {}

    /** Throws {@link FactwatchException} with a clause on why the message was not taken. */
    void post(URI address, String json) {
        // A redirect is not followed: it would turn the POST into a GET, or take the message to another host.
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .build();
        HttpRequest request = HttpRequest.newBuilder(address)
                .timeout(timeout)
                .header("Content-Type", "application/json; charset=utf-8")
                .header("User-Agent", "Factwatch")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        Duration left = patience;
        try {
            for (int attempt = 1; ; attempt++) {
                Setback setback = attempt(client, request);
                if (setback == null) {
                    return;
                }
                Duration pause =
                        Collections.max(List.of(setback.retryAfter, firstPause.multipliedBy(1L << (attempt - 1))));
                if (attempt == ATTEMPTS) {
                    throw new FactwatchException(setback.cause + ", in " + ATTEMPTS + " attempts");
                }
                if (pause.compareTo(left) > 0) {
                    throw new FactwatchException(
                            setback.cause + " and asked for a pause of " + Words.count(pause.toSeconds(), "second"));
                }
                left = left.minus(pause);
                Thread.sleep(pause.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FactwatchException("the job was interrupted");
        }
    }

    private @Nullable Setback attempt(HttpClient client, HttpRequest request) throws InterruptedException {
        HttpResponse<InputStream> response;
        try {
            // The timeout ends with the headers, so the body is left unread.
            response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
            response.body().close();
        } catch (HttpTimeoutException e) {
            // It may still be posting the message, and would post a second one too.
            throw new FactwatchException("it did not answer within " + Words.count(timeout.toSeconds(), "second"));
        } catch (SSLException e) {
            throw new FactwatchException("no TLS connection could be made; Java may not trust its certificate");
        } catch (IOException | IllegalArgumentException e) {
            return new Setback(
                    e instanceof ConnectException ? "its host could not be reached" : "the connection broke",
                    Duration.ZERO);
        }
        int status = response.statusCode();
        String answer = "it answered HTTP " + status;
        if (status / 100 == 2) {
            return null;
        }
        if (status == 408 || status == 429 || status / 100 == 5) {
            return new Setback(
                    answer,
                    response.headers()
                            .firstValue("Retry-After")
                            .map(value -> retryAfter(value, Instant.now()))
                            .orElse(Duration.ZERO));
        }
        throw new FactwatchException(answer
                + (status == 400 || status == 413 || status == 415 || status == 422
                        ? ", so check its `format`"
                        : ", so its address may be wrong or revoked"));
    }

    /** The header holds seconds or a date. */
    static Duration retryAfter(String header, Instant now) {
        String value = header.strip();
        if (value.matches("\\d+(\\.\\d+)?")) {
            return Duration.ofSeconds((int) Math.ceil(Double.parseDouble(value)));
        }
        try {
            return Duration.between(
                    now,
                    ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME)
                            .toInstant());
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }
}
