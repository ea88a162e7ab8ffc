package io.factwatch.common;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Figures and names as a sentence shows them. */
public final class Words {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    /** Beyond these sizes a number is written with an exponent, since nobody counts so many digits. */
    private static final double TOO_MANY_DIGITS = 1e18;

    private static final double TOO_MANY_ZEROS = 1e-9;
    /** A larger ratio says only that what it was taken of is next to nothing. */
    private static final double LARGEST_RATIO = 10_000;

    private static final int MOST_CHOICES = 30;
    private static final int LONGEST_CHOICES = 184;

    private Words() {}

    public static String number(double value) {
        if (!Double.isFinite(value)) {
            return String.valueOf(value);
        }
        if (Math.abs(value) >= TOO_MANY_DIGITS || (value != 0 && Math.abs(value) < TOO_MANY_ZEROS)) {
            return BigDecimal.valueOf(value)
                    .round(new MathContext(4))
                    .stripTrailingZeros()
                    .toString()
                    .replace("E+", "e")
                    .replace('E', 'e');
        }
        if (value == Math.rint(value) || Math.abs(value) >= 999.95) {
            return String.format(
                    Locale.ROOT,
                    "%,d",
                    BigDecimal.valueOf(value).setScale(0, RoundingMode.HALF_UP).toBigInteger());
        }
        return BigDecimal.valueOf(value)
                .round(new MathContext(4))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Never rounds a part to none or all. */
    public static String percent(double share) {
        if (!Double.isFinite(share)) {
            return String.valueOf(share);
        }
        if (Math.abs(share) > LARGEST_RATIO) {
            return (share > 0 ? "over " : "under -") + number(100 * LARGEST_RATIO) + "%";
        }
        if (Math.abs(share) >= 10 || (share != 0 && Math.abs(share) * 100 < TOO_MANY_ZEROS)) {
            return number(BigDecimal.valueOf(share * 100).round(THREE_DIGITS).doubleValue()) + "%";
        }
        BigDecimal rounded = BigDecimal.valueOf(share * 100).round(THREE_DIGITS);
        return (share < 1 && share > 0.999
                        ? "99.9"
                        : rounded.stripTrailingZeros().toPlainString()) + "%";
    }

    public static String count(long count, String noun) {
        return number((double) count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String weekday(LocalDate day) {
        return day.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH);
    }

    public static String day(LocalDate day) {
        return weekday(day) + " " + day;
    }

    public static String minute(Instant time) {
        return time.truncatedTo(ChronoUnit.MINUTES).toString().replace('T', ' ').replace(":00Z", " UTC");
    }

    public static String duration(Duration duration) {
        long minutes = duration.toMinutes();
        if (minutes < 120) {
            return count(minutes, "minute");
        }
        boolean hours = minutes <= 72 * 60;
        return number(Math.round(minutes / (hours ? 6.0 : 144.0)) / 10.0) + (hours ? " hours" : " days");
    }

    /** At most {@code most} items, and how many more there are. */
    public static String list(Collection<String> items, int most) {
        String shown = items.stream().limit(most).collect(joining(", "));
        return items.size() > most ? shown + " and " + (items.size() - most) + " more" : shown;
    }

    /** An enum constant as config and the metrics table spell it. */
    public static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** " Did you mean x?" if a choice is close to what was typed, or else a sentence that lists the choices. */
    public static String suggestion(String wrong, Collection<String> choices) {
        String close = closeName(wrong, choices);
        if (!close.isEmpty() || choices.isEmpty()) {
            return close;
        }
        List<String> sorted = choices.stream().sorted().toList();
        int shown = Math.min(sorted.size(), MOST_CHOICES);
        while (shown > 1 && list(sorted, shown).length() > LONGEST_CHOICES) {
            shown--;
        }
        return (sorted.size() == 1 ? " The only choice is " : " The choices: ") + list(sorted, shown) + ".";
    }

    /** " Did you mean x?" for the nearest choice, if a slip of the hand or a part left out can explain it; or else nothing. */
    public static String closeName(String wrong, Collection<String> choices) {
        String typed = wrong.substring(0, Math.min(wrong.length(), 100))
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^-+", "");
        ToIntFunction<String> edits =
                choice -> edits(typed, choice.toLowerCase(Locale.ROOT).replaceFirst("^-+", ""));
        return choices.stream()
                .filter(choice -> edits.applyAsInt(choice) <= Math.min(3, (typed.length() + 1) / 3))
                .min(Comparator.comparingInt(edits).thenComparing(Comparator.naturalOrder()))
                .map(choice -> " Did you mean " + choice + "?")
                .orElse("");
    }

    /** Two letters that changed places count as one edit, and a name that is most of the other as two at most. */
    private static int edits(String typed, String choice) {
        int edits = LevenshteinDistance.getDefaultInstance().apply(typed, choice);
        if (edits == 2
                && Arrays.equals(
                        typed.chars().sorted().toArray(),
                        choice.chars().sorted().toArray())) {
            return 1;
        }
        boolean part = choice.contains(typed) || (typed.contains(choice) && 2 * choice.length() >= typed.length());
        return part ? Math.min(edits, typed.length() > 3 ? 1 : 2) : edits;
    }
}
