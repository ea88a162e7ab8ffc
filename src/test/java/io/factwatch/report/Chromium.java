package io.factwatch.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.factwatch.common.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One tab of headless Chromium, which must be on the PATH, driven over its DevTools protocol. */
final class Chromium implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Process process;
    private final WebSocket socket;
    private final BlockingQueue<JsonNode> answers = new LinkedBlockingQueue<>();
    private final List<String> errors = new CopyOnWriteArrayList<>();
    private final Map<String, Object> tab = new HashMap<>();
    private int calls;

    Chromium(Path profile) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        Path log = Files.createDirectories(profile).resolve("chromium.log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            socket = HttpClient.newHttpClient()
                    .newWebSocketBuilder()
                    .buildAsync(address(log), new Listener())
                    .join();
            String target = call("Target.createTarget", Map.of("url", "about:blank"))
                    .path("targetId")
                    .asText();
            tab.put(
                    "sessionId",
                    call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
                            .path("sessionId")
                            .asText());
            call("Runtime.enable", Map.of());
            call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
        } catch (IOException | RuntimeException e) {
            process.destroy();
            throw e;
        }
    }

    private URI address(Path log) throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (process.isAlive() && Instant.now().isBefore(deadline)) {
            Matcher address = Pattern.compile("(ws://\\S+)\\n").matcher(Files.readString(log));
            if (address.find()) {
                return URI.create(address.group(1));
            }
            LockSupport.parkNanos(50_000_000);
        }
        throw new IOException("Chromium did not start: " + Files.readString(log));
    }

    JsonNode call(String method, Map<String, ?> parameters) {
        Map<String, Object> message = new HashMap<>(tab);
        message.putAll(Map.of("id", ++calls, "method", method, "params", parameters));
        socket.sendText(Json.write(message), true).join();
        try {
            JsonNode answer = answers.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            if (answer == null || answer.has("error") || answer.path("result").has("exceptionDetails")) {
                throw new IllegalStateException(method + " " + parameters + " answered " + answer);
            }
            return answer.path("result");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Loads the address afresh. A narrow screen is a phone's. */
    void open(String address, int width) {
        call("Page.navigate", Map.of("url", "about:blank"));
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", width < 500));
        call("Emulation.setTouchEmulationEnabled", Map.of("enabled", width < 500));
        call("Page.navigate", Map.of("url", address));
        eval("new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('load', done))");
    }

    /** The value of a JavaScript expression, once the page has drawn what it was given before. */
    JsonNode eval(String expression) {
        String drawn =
                "new Promise((done) => requestAnimationFrame(() => setTimeout(done))).then(() => (" + expression + "))";
        return call("Runtime.evaluate", Map.of("expression", drawn, "awaitPromise", true, "returnByValue", true))
                .path("result")
                .path("value");
    }

    /** The value of an expression of {@code it}, for each element that is displayed and matches. */
    List<String> each(String selector, String expression) {
        return Json.values(
                        eval("[...document.querySelectorAll(%s)].filter((it) => it.checkVisibility()).map((it) => %s)"
                                .formatted(Json.write(selector), expression)))
                .map(JsonNode::asText)
                .toList();
    }

    List<String> texts(String selector) {
        return each(selector, "it.textContent");
    }

    void press(String key) {
        Stream.of("rawKeyDown", "keyUp")
                .forEach(type -> call(
                        "Input.dispatchKeyEvent",
                        Map.of("type", type, "key", key, "windowsVirtualKeyCode", key.equals("Tab") ? 9 : 0)));
    }

    /** Touches the first match, a share of its width from its left edge. */
    void tap(String selector, double across) {
        String element = "document.querySelector(" + Json.write(selector) + ")";
        eval(element + ".scrollIntoView({ block: 'center' })");
        JsonNode box = eval(element + ".getBoundingClientRect().toJSON()");
        Map<String, Double> point = Map.of(
                "x",
                box.path("x").asDouble() + across * box.path("width").asDouble(),
                "y",
                box.path("y").asDouble() + box.path("height").asDouble() / 2);
        call("Input.dispatchTouchEvent", Map.of("type", "touchStart", "touchPoints", List.of(point)));
        call("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
    }

    void type(String selector, String text) {
        each(selector, "it.select() ?? it.focus()");
        call("Input.insertText", Map.of("text", text));
    }

    /** What the page's scripts have thrown since the last call. */
    List<String> takeErrors() {
        List<String> taken = List.copyOf(errors);
        errors.clear();
        return taken;
    }

    @Override
    public void close() {
        // Its other processes write to the profile until they end.
        List<ProcessHandle> others = process.descendants().toList();
        socket.abort();
        process.destroy();
        process.onExit().join();
        others.forEach(ProcessHandle::destroyForcibly);
    }

    private final class Listener implements WebSocket.Listener {
        private final StringBuilder text = new StringBuilder();

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
            text.append(part);
            if (last) {
                JsonNode message = Json.read(text.toString(), JsonNode.class);
                text.setLength(0);
                if (message.has("id")) {
                    answers.add(message);
                } else if (message.path("method").asText().equals("Runtime.exceptionThrown")) {
                    errors.add(message.toString());
                }
            }
            from.request(1);
            return null;
        }
    }
}
