package io.factwatch.store;

import io.factwatch.check.Message;
import io.factwatch.check.Part;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
    /** The parts of a stored row. One that has only a message is taken apart at its clauses. */
    public static Explanation of(String message, Map<String, String> details) {
        Message read = Message.read(message, details);
        return new Explanation(
                read.headline(),
                read.part(Part.FACTS),
                read.part(Part.CAUSE),
                read.part(Part.EFFECT),
                read.part(Part.ADVICE),
                read.part(Part.NEXT_STEP));
    }

    public static Explanation of(Result result) {
        return of(result.message(), result.details());
    }

    /** The facts, the cause and the effect, each under its label. */
    public List<String> findings() {
        return Stream.of(labelled(Part.FACTS, facts), labelled(Part.CAUSE, cause), labelled(Part.EFFECT, effect))
                .flatMap(Optional::stream)
                .toList();
    }

    /** The advice under its label. */
    public Optional<String> step() {
        return labelled(Part.ADVICE, advice);
    }

    private static Optional<String> labelled(Part part, @Nullable String text) {
        return Optional.ofNullable(text).map(present -> part.label() + present);
    }
}
