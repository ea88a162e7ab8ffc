package io.factwatch.baseline;

import io.factwatch.common.Words;

/** How a baseline says that it has adopted a lasting new level. */
final class NewLevel {
    private NewLevel() {}

    static String note(MetricKind figure, double now, double before) {
        return "The baseline has adopted a new level: about " + rounded(figure, now) + ", where it was about "
                + rounded(figure, before) + ".";
    }

    private static String rounded(MetricKind figure, double value) {
        return figure == MetricKind.SHARE
                ? Words.percent(value)
                : Words.number(Math.abs(value) >= 100 ? Math.rint(value) : value);
    }
}
