package io.factwatch.diagnosis;

import java.util.Map;
import java.util.TreeMap;

/** A clause for a failure's sentence, and the same facts for its details. */
public record Diagnosis(String clause, Map<String, String> details) {
    Diagnosis and(Diagnosis more) {
        Map<String, String> all = new TreeMap<>(details);
        all.putAll(more.details);
        return new Diagnosis(clause + "; " + more.clause, all);
    }
}
