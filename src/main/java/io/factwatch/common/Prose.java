package io.factwatch.common;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Makes sentences of clauses, and keeps them short. */
public final class Prose {
    public static final int LONGEST_SENTENCE = 200;

    private static final Pattern BETWEEN_SENTENCES = Pattern.compile("(?<=[.?]) ");
    /** A clause that starts otherwise may start with the name of a table or a column, which keeps its case. */
    private static final Pattern PLAIN_OPENING = Pattern.compile(
            "(a|accepted|an|and|both|cannot|for|it|its|likely|no|none|not|nothing|so|that|the|these|they|this|where|with"
                    + "|within)(:| (?!=))");
    /** Where a long sentence is best broken, best first. */
    private static final List<String> JOINTS = List.of("; ", ": ", ", ");

    private static final int SHORTEST_PIECE = 20;
    private static final String BROKEN = "...";

    private Prose() {}

    /** The text as whole sentences. One that is too long is broken into several, and nothing is left out. */
    public static String sentences(String text) {
        String ended = text.endsWith(".") || text.endsWith("?") ? text : text + ".";
        if (ended.length() <= LONGEST_SENTENCE) {
            return ended;
        }
        List<String> pieces = new ArrayList<>();
        for (String sentence : split(ended)) {
            String rest = sentence;
            while (rest.length() > LONGEST_SENTENCE) {
                int joint = joint(rest);
                int end = joint > 0 ? joint : gap(rest);
                pieces.add(rest.substring(0, end) + (joint > 0 ? "." : BROKEN));
                rest = joint > 0
                        ? opened(rest.substring(end + 2))
                        : rest.substring(end).stripLeading();
            }
            pieces.add(rest);
        }
        return String.join(" ", pieces);
    }

    /** With a capital, unless it may start with a name. */
    public static String opened(String clause) {
        return PLAIN_OPENING.matcher(clause).lookingAt()
                ? Character.toUpperCase(clause.charAt(0)) + clause.substring(1)
                : clause;
    }

    public static List<String> split(String sentences) {
        return List.of(BETWEEN_SENTENCES.split(sentences, -1));
    }

    /** On one line, and of at most so many UTF-16 units. */
    public static String clip(String text, int longest) {
        String line = text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
        return line.length() <= longest ? line : line.substring(0, longest - 3).replaceFirst("\\p{Cs}$", "") + BROKEN;
    }

    /** The last joint of the best kind that lies outside brackets and leaves a short enough sentence, or -1. */
    private static int joint(String sentence) {
        for (String joint : JOINTS) {
            int found = -1;
            int depth = 0;
            for (int index = 0; index < LONGEST_SENTENCE; index++) {
                depth += sentence.charAt(index) == '(' ? 1 : sentence.charAt(index) == ')' ? -1 : 0;
                if (depth <= 0 && index >= SHORTEST_PIECE && sentence.startsWith(joint, index)) {
                    found = index;
                }
            }
            if (found > 0) {
                return found;
            }
        }
        return -1;
    }

    private static int gap(String sentence) {
        int most = LONGEST_SENTENCE - BROKEN.length();
        int space = sentence.lastIndexOf(' ', most);
        return space > 0 ? space : Character.isLowSurrogate(sentence.charAt(most)) ? most - 1 : most;
    }
}
