package io.factwatch.notify;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An Adaptive Card, for a Teams workflow. Its text is in {@code TextRun}s, which take no Markdown. */
final class TeamsPayload implements Payload {
    private static final int MOST_ENTRIES = 20;

    /** The places inside a tag such as a mention's, and inside the braces of a date function. */
    private static final Pattern MARKUP = Pattern.compile("(?<=<)(?=[/!\\p{Alpha}])|(?<=\\{)(?=\\{)");

    private static final String ZERO_WIDTH_SPACE = "\u200B";

    /** Half of the 28 KB that Teams takes, which leaves room for what a workflow adds. */
    @Override
    public int mostBytes() {
        return 14_000;
    }

    @Override
    public int mostItems(Digest digest) {
        return Math.min(MOST_ENTRIES, digest.entries().size());
    }

    @Override
    public Object body(Digest digest, int shown) {
        List<Object> body = new ArrayList<>();
        body.add(paragraph("Default", List.of(run(digest.title(), Map.of("weight", "Bolder", "size", "Medium")))));
        for (Digest.Entry entry : digest.entries().subList(0, shown)) {
            List<String> lines = entry.text().lines().toList();
            body.add(paragraph(
                    "Medium",
                    List.of(
                            run(entry.label() + ": ", Map.of("weight", "Bolder", "color", color(entry.first()))),
                            run(lines.get(0), Map.of()))));
            lines.stream().skip(1).forEach(line -> body.add(paragraph("None", List.of(run(line, Map.of())))));
            entry.command()
                    .ifPresent(command ->
                            body.add(paragraph("Small", List.of(run(command, Map.of("fontType", "Monospace"))))));
            List<Object> contact = new ArrayList<>();
            entry.contact().ifPresent(text -> contact.add(run(text + "  ", Map.of("isSubtle", true))));
            entry.link()
                    .ifPresent(link -> contact.add(
                            run("Runbook", Map.of("selectAction", Map.of("type", "Action.OpenUrl", "url", link)))));
            if (!contact.isEmpty()) {
                body.add(paragraph("Small", contact));
            }
        }
        digest.rest(shown).ifPresent(rest -> body.add(paragraph("Medium", List.of(run(rest, Map.of())))));
        Map<String, @Nullable Object> attachment = new LinkedHashMap<>();
        attachment.put("contentType", "application/vnd.microsoft.card.adaptive");
        attachment.put("contentUrl", null);
        attachment.put(
                "content",
                Map.of(
                        "$schema",
                        "http://adaptivecards.io/schemas/adaptive-card.json",
                        "type",
                        "AdaptiveCard",
                        "version",
                        "1.2",
                        "msteams",
                        Map.of("width", "Full"),
                        "body",
                        body));
        return Map.of("type", "message", "attachments", List.of(attachment));
    }

    private static String color(Notice notice) {
        return notice.event().ends()
                ? "Good"
                : notice.failure().level() == Failure.Level.WARN ? "Warning" : "Attention";
    }

    private static Object paragraph(String spacing, List<Object> runs) {
        return Map.of("type", "RichTextBlock", "spacing", spacing, "inlines", runs);
    }

    private static Object run(String text, Map<String, Object> style) {
        Map<String, Object> run = new TreeMap<>(style);
        run.put("type", "TextRun");
        run.put("text", MARKUP.matcher(text).replaceAll(ZERO_WIDTH_SPACE));
        return run;
    }
}
