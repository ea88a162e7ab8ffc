package io.factwatch.report;

import io.factwatch.common.Words;
import io.factwatch.store.Result;
import io.factwatch.store.StoredFailure;
import java.util.Map;
import java.util.stream.Stream;

/** How a day or a table stands, from best to worst. Each has a sign and a word, so that colour is never the only cue. */
enum Health {
    UNKNOWN("", "not judged"),
    HEALTHY("✓", "healthy"),
    NOTED("i", "unusual, only recorded"),
    RECOVERED("↺", "had an incident"),
    WARNING("!", "warning"),
    ERROR("?", "not evaluated"),
    BLOCKED("✕", "blocked");

    private final String sign;
    private final String word;

    Health(String sign, String word) {
        this.sign = sign;
        this.word = word;
    }

    static Health of(String status, String severity) {
        return switch (status) {
            case "error" -> ERROR;
            case "fail" -> severity.equals("block") ? BLOCKED : severity.equals("warn") ? WARNING : NOTED;
            case "pass" -> HEALTHY;
            default -> UNKNOWN;
        };
    }

    static Health of(StoredFailure failure) {
        return of(failure.status(), failure.severity());
    }

    static Health of(Result result) {
        return of(Words.lowerCase(result.status()), Words.lowerCase(result.severity()));
    }

    static Health ofLetter(char letter) {
        return Stream.of(values())
                .filter(health -> health.name().charAt(0) == letter)
                .findFirst()
                .orElseThrow();
    }

    String word() {
        return word;
    }

    boolean failed() {
        return compareTo(NOTED) >= 0;
    }

    Health worse(Health other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Stands for a day in the data of a calendar. */
    String letter() {
        return name().substring(0, 1);
    }

    Map<String, Object> view() {
        return Map.of("letter", letter(), "style", Words.lowerCase(this), "sign", sign, "word", word);
    }
}
