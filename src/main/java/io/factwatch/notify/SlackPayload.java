package io.factwatch.notify;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Block Kit, for an incoming webhook. All text is {@code plain_text}, except a runbook's link. */
final class SlackPayload implements Payload {
    /** Each takes three of a message's 50 blocks. */
    private static final int MOST_ENTRIES = 16;

    private static final int LONGEST_HEADER = 150;
    private static final int LONGEST_TEXT = 3_000;

    /** Slack documents no total, but has been seen to refuse blocks of about 13,000 characters. */
    @Override
    public int mostBytes() {
        return 12_000;
    }

    @Override
    public int mostItems(Digest digest) {
        return Math.min(MOST_ENTRIES, digest.entries().size());
    }

    @Override
    public Object body(Digest digest, int shown) {
        List<Object> blocks = new ArrayList<>();
        blocks.add(Map.of("type", "header", "text", plain(digest.title(), LONGEST_HEADER)));
        for (Digest.Entry entry : digest.entries().subList(0, shown)) {
            blocks.add(section(entry.label() + ": " + entry.text()));
            entry.command().ifPresent(command -> blocks.add(section(command)));
            List<Object> contact = new ArrayList<>();
            entry.contact().ifPresent(text -> contact.add(plain(text, LONGEST_TEXT)));
            entry.link()
                    .ifPresent(link -> contact.add(Map.of(
                            "type",
                            "mrkdwn",
                            "verbatim",
                            true,
                            "text",
                            "<" + escaped(link, LONGEST_TEXT) + "|Runbook>")));
            if (!contact.isEmpty()) {
                blocks.add(Map.of("type", "context", "elements", contact));
            }
        }
        digest.rest(shown).ifPresent(rest -> blocks.add(section(rest)));
        return Map.of(
                "text",
                escaped(digest.title(), LONGEST_TEXT),
                "mrkdwn",
                false,
                "unfurl_links",
                false,
                "blocks",
                blocks);
    }

    private static Object section(String text) {
        return Map.of("type", "section", "text", plain(text, LONGEST_TEXT));
    }

    private static Object plain(String text, int longest) {
        return Map.of("type", "plain_text", "emoji", false, "text", escaped(text, longest));
    }

    /** Mentions and links are written in angle brackets. */
    private static String escaped(String text, int longest) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return escaped.length() <= longest
                ? escaped
                : escaped.substring(0, longest - 3).replaceFirst("(&\\w*|\\p{Cs})$", "") + "...";
    }
}
