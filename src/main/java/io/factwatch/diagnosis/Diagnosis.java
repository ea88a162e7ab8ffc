package io.factwatch.diagnosis;

import io.factwatch.check.Message;
import io.factwatch.check.Part;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Sentences for the parts of a failure's message, and the same facts for its details. */
public record Diagnosis(List<Clause> clauses, Map<String, String> details) {
    /** A clause and the part that it belongs in. */
    public record Clause(Part part, String text) {}

    public Diagnosis(Part part, String clause, Map<String, String> details) {
        this(List.of(new Clause(part, clause)), details);
    }

    public Diagnosis(String cause, Map<String, String> details) {
        this(Part.CAUSE, cause, details);
    }

    Diagnosis and(Diagnosis more) {
        Map<String, String> all = new TreeMap<>(details);
        all.putAll(more.details);
        return new Diagnosis(
                Stream.concat(clauses.stream(), more.clauses.stream()).toList(), all);
    }

    /** A cause or an effect that was found by looking says more than what the check knew, so it comes first. */
    public Message addTo(Message message) {
        Message explained = message;
        for (int index = clauses.size() - 1; index >= 0; index--) {
            Clause clause = clauses.get(index);
            explained = clause.part == Part.FACTS
                    ? explained.adding(clause.part, clause.text)
                    : explained.leading(clause.part, clause.text);
        }
        return explained;
    }
}
