package io.factwatch.store;

import io.factwatch.check.Part;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A result's message in parts, for a reader to lay out. All but the command are whole sentences.
 *
 * @param headline what is wrong
 * @param facts what else was measured
 * @param advice what to do; it ends with a colon where a command follows
 * @param nextStep a command that can be pasted
 */
public record Explanation(
        String headline,
        @Nullable String facts,
        @Nullable String cause,
        @Nullable String effect,
        @Nullable String advice,
        @Nullable String nextStep) {
    /** A semicolon outside brackets. */
    private static final Pattern BETWEEN_CLAUSES = Pattern.compile("; (?![^(]{0,300}\\))");

    private static final Pattern ERROR = Pattern.compile("(?s)(The check .*? could not be evaluated): (.*)");
    private static final Pattern CAUSE = Pattern.compile(
            "^(likely |the cause |they came with |they were already |the first layer |nothing (related )?is open )| explains ");

    /** The parts of a stored row. One that has only a message is taken apart at its clauses. */
    public static Explanation of(String message, Map<String, String> details) {
        String headline = details.get(Part.HEADLINE.key());
        return headline == null
                ? ofClauses(message)
                : new Explanation(
                        headline,
                        details.get(Part.FACTS.key()),
                        details.get(Part.CAUSE.key()),
                        details.get(Part.EFFECT.key()),
                        details.get(Part.ADVICE.key()),
                        details.get(Part.NEXT_STEP.key()));
    }

    public static Explanation of(Result result) {
        return of(result.message(), result.details());
    }

    private static Explanation ofClauses(String message) {
        Matcher error = ERROR.matcher(message);
        if (error.matches()) {
            return new Explanation(error.group(1) + ".", null, sentence(error.group(2)), null, null, null);
        }
        List<String> clauses = List.of(BETWEEN_CLAUSES.split(message, -1));
        Map<Part, String> parts = new EnumMap<>(Part.class);
        for (String clause : clauses.subList(1, clauses.size())) {
            Part part = CAUSE.matcher(clause).find()
                    ? Part.CAUSE
                    : clause.contains(" is overstated by ")
                            ? Part.EFFECT
                            : clause.startsWith("`rows ") ? Part.ADVICE : Part.FACTS;
            parts.merge(part, sentence(clause), (before, next) -> before + " " + next);
        }
        return new Explanation(
                clauses.size() == 1 ? message : clauses.get(0) + ".",
                parts.get(Part.FACTS),
                parts.get(Part.CAUSE),
                parts.get(Part.EFFECT),
                parts.get(Part.ADVICE),
                null);
    }

    /** A clause may start with a column's name, which keeps its case. */
    private static String sentence(String clause) {
        String opened = clause.matches("(?s)(likely|the|they|it|its|this|that|a|an|no|nothing|not|so) .*")
                ? Character.toUpperCase(clause.charAt(0)) + clause.substring(1)
                : clause;
        return opened.endsWith(".") || opened.endsWith("?") ? opened : opened + ".";
    }
}
