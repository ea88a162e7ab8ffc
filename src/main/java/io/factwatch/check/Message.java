package io.factwatch.check;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.Prose;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a result says, in its {@link Part}s. No sentence of it is longer than {@link Prose#LONGEST_SENTENCE}. */
public final class Message {
    /** A semicolon outside brackets. */
    private static final Pattern BETWEEN_CLAUSES = Pattern.compile("; (?![^(]{0,300}\\))");

    private static final Pattern ERROR = Pattern.compile("(?s)(.*? could not be evaluated): (.*)");
    private static final Pattern CAUSE = Pattern.compile(
            "^(likely |the cause |(they|it) came with |they were already |the first layer )| explains ");

    private final Map<Part, String> parts;

    private Message(Map<Part, String> parts) {
        this.parts = parts;
    }

    /** What does not fit into the headline's one sentence goes to the facts. */
    public static Message of(String headline) {
        String text = Prose.sentences(headline);
        String first =
                text.length() > Prose.LONGEST_SENTENCE ? Prose.split(text).get(0) : text;
        Map<Part, String> parts = new EnumMap<>(Part.class);
        parts.put(Part.HEADLINE, first);
        if (first.length() < text.length()) {
            parts.put(Part.FACTS, text.substring(first.length() + 1));
        }
        return new Message(parts);
    }

    /** The message of a stored failure or error. One without parts among its details is taken apart at its clauses. */
    public static Message read(String text, Map<String, String> details) {
        if (!details.containsKey(Part.HEADLINE.key())) {
            return ofClauses(text);
        }
        Map<Part, String> parts = new EnumMap<>(Part.class);
        for (Part part : Part.values()) {
            parts.compute(part, (unused, none) -> details.get(part.key()));
        }
        return new Message(parts);
    }

    private static Message ofClauses(String text) {
        Matcher error = ERROR.matcher(text);
        if (error.matches()) {
            return of(error.group(1)).adding(Part.CAUSE, error.group(2));
        }
        List<String> clauses = List.of(BETWEEN_CLAUSES.split(text, -1));
        Message message = of(clauses.get(0));
        for (String clause : clauses.subList(1, clauses.size())) {
            Part part = CAUSE.matcher(clause).find()
                    ? Part.CAUSE
                    : clause.contains(" is overstated by ")
                            ? Part.EFFECT
                            : clause.startsWith("`rows ") ? Part.ADVICE : Part.FACTS;
            message = message.adding(part, clause);
        }
        return message;
    }

    /** With the clause as the last sentence of a part. */
    public Message adding(Part part, @Nullable String clause) {
        return merged(part, clause, (old, added) -> old + " " + added);
    }

    /** With the clause as the first sentence of a part. */
    public Message leading(Part part, @Nullable String clause) {
        return merged(part, clause, (old, added) -> added + " " + old);
    }

    private Message merged(Part part, @Nullable String clause, BinaryOperator<String> order) {
        if (clause == null) {
            return this;
        }
        Map<Part, String> all = new EnumMap<>(parts);
        all.merge(part, Prose.sentences(Prose.opened(clause)), order);
        return new Message(all);
    }

    /** With what to do, and the command that does it if there is one. A command is never broken or punctuated. */
    public Message advising(String advice, @Nullable String command) {
        Map<Part, String> all = new EnumMap<>(parts);
        all.put(Part.ADVICE, advice + (command == null ? "." : ":"));
        all.compute(Part.NEXT_STEP, (unused, old) -> command);
        return new Message(all);
    }

    public String headline() {
        return Objects.requireNonNull(parts.get(Part.HEADLINE));
    }

    public @Nullable String part(Part part) {
        return parts.get(part);
    }

    /** All of it on one line, for the {@code message} column. */
    public String text() {
        return parts.entrySet().stream()
                .map(part -> part.getKey().label() + part.getValue())
                .collect(joining(" "));
    }

    /** The parts, for the {@code details} column. */
    public Map<String, String> details() {
        Map<String, String> details = new TreeMap<>();
        parts.forEach((part, text) -> details.put(part.key(), text));
        return details;
    }
}
