package io.factwatch.check;

/** The parts of a failure's message, in the order in which they are read. Each is also stored among its details. */
public enum Part {
    /** What is wrong, in one short sentence. */
    HEADLINE("headline", ""),
    /** What else was measured. */
    FACTS("facts", ""),
    CAUSE("likely_cause", "Cause: "),
    EFFECT("effect", "Effect: "),
    /** What to do, in words that lead up to the command. */
    ADVICE("advice", "Next step: "),
    /** A command that can be pasted. */
    NEXT_STEP("next_step", "");

    private final String key;
    private final String label;

    Part(String key, String label) {
        this.key = key;
        this.label = label;
    }

    /** Its key in the {@code details} column. */
    public String key() {
        return key;
    }

    /** What stands before it in the {@code message} column. */
    public String label() {
        return label;
    }
}
