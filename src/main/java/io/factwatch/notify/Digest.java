package io.factwatch.notify;

import static io.factwatch.common.Prose.clip;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.factwatch.common.Words;
import io.factwatch.store.Explanation;
import io.factwatch.store.Story;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The notices of one message, in the order and the words in which people read them. */
final class Digest {
    private static final int LONGEST_PART = 320;
    private static final int LONGEST_HEADLINE = 220;
    /** A command that is cut short may do something else, so a longer one is left out. */
    private static final int LONGEST_COMMAND = 580;

    private static final int TABLES_NAMED = 10;
    private static final int RELATED_SHOWN = 3;
    private static final int LONGEST_OWNER = 200;
    private static final int LONGEST_RUNBOOK = 500;
    private static final int LONGEST_TITLE = 150;
    private static final int NAMES_LISTED = 10;

    /** It has no character that could end a link in Slack's markup. */
    private static final Pattern LINK = Pattern.compile("https?://[^\\s<>|\"`\\p{Cc}]{1," + LONGEST_RUNBOOK + "}");

    /** A paragraph of a message: the notices of one fault. */
    record Entry(List<Notice> notices) {
        Notice first() {
            return notices.get(0);
        }

        String label() {
            String level = first().failure().level().name();
            return switch (first().event()) {
                case OPENED -> level;
                case WORSE -> level + ", worse";
                case OPENED_AND_CLOSED -> "OPENED AND CLOSED since the last message, was " + level;
                case CLOSED -> "CLOSED, was " + level;
            };
        }

        /** The headline, and a line for each further part. Of what has ended, only the headlines are told. */
        String text() {
            Explanation said = first().failure().explanation();
            boolean open = !first().event().ends();
            List<String> lines = new ArrayList<>(List.of(clip(said.headline(), LONGEST_HEADLINE)
                    + (first().days() > 1 && open ? " It is open on " + first().days() + " days." : "")));
            if (open) {
                said.findings().forEach(part -> lines.add(clip(part, LONGEST_PART)));
            }
            lines.addAll(related());
            said.step()
                    .filter(unused -> open)
                    .ifPresent(step -> lines.add(clip(step, LONGEST_HEADLINE)
                            + (said.nextStep() != null && command().isEmpty()
                                    ? " see its message in open_failures."
                                    : "")));
            return String.join("\n", lines);
        }

        /** It is set apart from the text, so that it can be copied whole. */
        Optional<String> command() {
            return Optional.ofNullable(first().failure().explanation().nextStep())
                    .filter(command -> !first().event().ends()
                            && clip(command, LONGEST_COMMAND).equals(command));
        }

        private List<String> related() {
            if (first().failure().level() == Failure.Level.ERROR) {
                return Story.likewise(notices.stream()
                                .map(notice -> notice.failure().clue())
                                .toList())
                        .map(sentence -> clip(sentence, LONGEST_PART))
                        .stream()
                        .toList();
            }
            // Each check has its turn, so that the segments of one do not hide the others.
            Set<List<String>> told = new HashSet<>(
                    Set.of(List.of(first().failure().table(), first().failure().check())));
            Map<Boolean, List<Failure>> byNews = notices.stream()
                    .skip(1)
                    .map(Notice::failure)
                    .collect(Collectors.partitioningBy(failure -> told.add(List.of(failure.table(), failure.check()))));
            List<String> lines = new ArrayList<>(Stream.of(true, false)
                    .flatMap(news -> byNews.getOrDefault(news, List.of()).stream())
                    .limit(RELATED_SHOWN)
                    .map(failure -> "Related: " + clip(failure.explanation().headline(), LONGEST_HEADLINE))
                    .toList());
            int rest = notices.size() - 1 - lines.size();
            if (rest > 0) {
                // They count as told, so a table that is blocked must not go unnamed.
                List<String> blocked = notices.stream()
                        .map(Notice::failure)
                        .filter(failure -> failure.level() == Failure.Level.BLOCK)
                        .map(Failure::table)
                        .distinct()
                        .toList();
                lines.add("And " + Words.count(rest, "more related failure") + "."
                        + (blocked.size() > 1
                                ? " Blocked: " + clip(Words.list(blocked, TABLES_NAMED), LONGEST_HEADLINE) + "."
                                : ""));
            }
            return lines;
        }

        /** The owner, and a runbook that is no {@link #link}. */
        Optional<String> contact() {
            Failure failure = first().failure();
            return Stream.concat(
                            Stream.ofNullable(failure.owner()).map(owner -> "Owner: " + clip(owner, LONGEST_OWNER)),
                            Stream.ofNullable(failure.runbook())
                                    .filter(unused -> link().isEmpty())
                                    .map(runbook -> "Runbook: " + clip(runbook, LONGEST_RUNBOOK)))
                    .reduce((left, right) -> left + "  " + right);
        }

        Optional<String> link() {
            return Optional.ofNullable(first().failure().runbook()).filter(LINK.asMatchPredicate());
        }
    }

    private final List<Notice> notices;
    private final List<Entry> entries;

    Digest(List<Notice> unsorted) {
        Comparator<Notice> urgency = Comparator.comparing(
                        (Notice notice) -> notice.event().ends())
                .thenComparing(notice -> notice.failure().level());
        List<Entry> stories =
                unsorted.stream().collect(groupingBy(Digest::audience, LinkedHashMap::new, toList())).values().stream()
                        .flatMap(own -> Story.of(own, notice -> notice.failure().clue(), urgency).stream())
                        .map(story -> new Entry(story.members()))
                        .sorted(Comparator.comparing(Entry::first, urgency))
                        .toList();
        // A table with a thousand faults must not push the other tables out of the message.
        Map<String, Integer> counts = new HashMap<>();
        Map<Notice, Integer> turns = new HashMap<>();
        stories.forEach(entry ->
                turns.put(entry.first(), counts.merge(entry.first().failure().table(), 1, Integer::sum)));
        entries = stories.stream()
                .sorted(Comparator.comparing(
                        Entry::first, urgency.thenComparing(notice -> turns.getOrDefault(notice, 0))))
                .toList();
        notices = entries.stream().flatMap(entry -> entry.notices.stream()).toList();
    }

    /** Notices share a paragraph only if its label and its contact are true of them all. */
    private static Object audience(Notice notice) {
        return Arrays.asList(
                notice.event().ends() ? notice.event() : Notice.Event.OPENED,
                notice.failure().owner(),
                notice.failure().runbook());
    }

    List<Notice> notices() {
        return notices;
    }

    List<Entry> entries() {
        return entries;
    }

    String title() {
        Map<Notice.Event, Long> counts = notices.stream().collect(groupingBy(Notice::event, TreeMap::new, counting()));
        List<String> parts = new ArrayList<>();
        counts.forEach((event, count) ->
                parts.add((parts.isEmpty() ? Words.count(count, "failure") : Words.number((double) count))
                        + (event == Notice.Event.WORSE
                                ? " got worse"
                                : " " + Words.lowerCase(event).replace('_', ' '))));
        List<String> tables = tables(notices);
        return clip(
                "Factwatch: " + String.join(", ", parts) + " in "
                        + (tables.size() == 1 ? tables.get(0) : Words.count(tables.size(), "table")),
                LONGEST_TITLE);
    }

    /** A sentence on the entries after the first {@code shown}. */
    Optional<String> rest(int shown) {
        List<Notice> rest = entries.stream()
                .skip(shown)
                .flatMap(entry -> entry.notices.stream())
                .toList();
        return rest.isEmpty()
                ? Optional.empty()
                : Optional.of(clip(
                                "And " + Words.number((double) rest.size()) + " more, in "
                                        + Words.list(tables(rest), NAMES_LISTED),
                                LONGEST_RUNBOOK)
                        + ". The store's open_failures lists all that are open.");
    }

    private static List<String> tables(List<Notice> notices) {
        return notices.stream()
                .map(notice -> notice.failure().table())
                .distinct()
                .toList();
    }
}
