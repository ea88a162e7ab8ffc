package io.factwatch.baseline;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.Locale;

/** Phrases that several baselines share. */
final class Words {
    private static final String[] WEEKDAYS = {
        "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"
    };

    private Words() {}

    static String weekday(LocalDate day) {
        return WEEKDAYS[day.getDayOfWeek().getValue() - 1];
    }

    static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static String newLevel(Figure figure, double now, double before) {
        return "The baseline has adopted a new level: about " + rounded(figure, now) + ", where it was about "
                + rounded(figure, before) + ".";
    }

    private static String rounded(Figure figure, double value) {
        if (figure != Figure.SHARE && Math.abs(value) >= 100) {
            return String.format(Locale.ROOT, "%,.0f", value);
        }
        String digits = BigDecimal.valueOf(figure == Figure.SHARE ? 100 * value : value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
        return figure == Figure.SHARE ? digits + "%" : digits;
    }
}
