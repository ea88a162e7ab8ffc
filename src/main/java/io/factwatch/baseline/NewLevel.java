package io.factwatch.baseline;

import io.factwatch.common.Words;

/** How a baseline says that it has adopted a lasting new level. */
final class NewLevel {
    private NewLevel() {}

    static String note(Figure figure, double now, double before) {
        return "The baseline has adopted a new level: about " + rounded(figure, now) + ", where it was about "
                + rounded(figure, before) + ".";
    }

    private static String rounded(Figure figure, double value) {
        return figure == Figure.SHARE
                ? Words.percent(value)
                : Words.number(Math.abs(value) >= 100 ? Math.rint(value) : value);
    }
}
