package io.factwatch.config;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers for single config values. Each refuses with a sentence that says what to write instead. */
public final class Values {
    private static final Pattern PERCENT = Pattern.compile("([+-]?[0-9]*\\.?[0-9]+)\\h*%");
    private static final Duration LONGEST = Duration.ofDays(36_600);

    private Values() {}

    public static double number(String text) {
        try {
            double number = new BigDecimal(text.strip()).doubleValue();
            if (Double.isFinite(number)) {
                return number;
            }
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected a plain number, such as 1000 or 2.5.", e);
        }
        throw new IllegalArgumentException("the number is too large.");
    }

    public static double positive(String text) {
        double number = number(text);
        if (number <= 0) {
            throw new IllegalArgumentException("expected a number above 0.");
        }
        return number;
    }

    public static Function<String, Integer> integer(int least, int most) {
        return text -> {
            if (!text.strip().matches("\\d{1,9}")
                    || Integer.parseInt(text.strip()) < least
                    || Integer.parseInt(text.strip()) > most) {
                throw new IllegalArgumentException("expected a whole number from " + least + " to " + most + ".");
            }
            return Integer.parseInt(text.strip());
        };
    }

    /** Any percentage, as a fraction. */
    public static double percent(String text) {
        Matcher percent = PERCENT.matcher(text.strip());
        if (percent.matches()) {
            return new BigDecimal(percent.group(1)).movePointLeft(2).doubleValue();
        }
        if (!text.strip().matches("[+-]?[0-9]*\\.?[0-9]+")) {
            throw new IllegalArgumentException("expected a percentage, such as 2% or 0.5%.");
        }
        BigDecimal bare = new BigDecimal(text.strip());
        throw new IllegalArgumentException("write it with %, because a bare number could mean "
                + bare.stripTrailingZeros().toPlainString() + "% or "
                + bare.movePointRight(2).stripTrailingZeros().toPlainString() + "%.");
    }

    public static double share(String text) {
        double share = percent(text);
        if (share < 0 || share > 1) {
            throw new IllegalArgumentException("a share lies between 0% and 100%.");
        }
        return share;
    }

    public static double tolerance(String text) {
        double tolerance = percent(text);
        if (tolerance < 0) {
            throw new IllegalArgumentException("a tolerance is not negative.");
        }
        return tolerance;
    }

    public static Duration duration(String text) {
        // HOCON reads a bare number as milliseconds, which nobody means here.
        if (text.strip().matches("[0-9.]+\\s*[a-zA-Z]+")) {
            try {
                Duration duration = ConfigFactory.parseMap(Map.of("value", text.toLowerCase(Locale.ROOT)))
                        .getDuration("value");
                if (duration.compareTo(LONGEST) <= 0) {
                    return duration;
                }
            } catch (ConfigException e) {
                throw new IllegalArgumentException("the unit is one of m, h and d, as in 90m, 26h or 7d.", e);
            }
        }
        throw new IllegalArgumentException("expected a length of time with its unit, such as 90m, 26h or 7d.");
    }

    /** Whole days, written as 7 or 7d. */
    public static Function<String, Integer> days(int most) {
        return text -> integer(1, most).apply(text.replaceFirst("\\s*(d|days?)\\s*$", ""));
    }

    public static LocalDate date(String text) {
        try {
            return LocalDate.parse(text.strip());
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("expected a date such as 2026-12-24.", e);
        }
    }

    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text.strip());
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "unknown time zone; expected one such as UTC or America/New_York."
                            + Words.closeName(text, ZoneId.getAvailableZoneIds()),
                    e);
        }
    }

    public static boolean flag(String text) {
        return Set.of("on", "true", "yes").contains(oneOf(text, List.of("on", "off", "true", "false", "yes", "no")));
    }

    /** Text of a fixed form, such as an address. */
    public static Function<String, String> matching(String pattern, String expected) {
        return text -> {
            if (!text.strip().matches(pattern)) {
                throw new IllegalArgumentException("expected " + expected + ".");
            }
            return text.strip();
        };
    }

    /** SQL that may be run, whatever its form. */
    public static String harmless(String text) {
        Sql.refusal(text).ifPresent(cause -> {
            throw new IllegalArgumentException(cause);
        });
        return text;
    }

    public static String expression(String text) {
        if (!Sql.isSelfContained(harmless(text))) {
            throw new IllegalArgumentException("expected one SQL expression, with its quotes and brackets closed.");
        }
        return text.strip();
    }

    public static String oneOf(String text, Collection<String> choices) {
        String lowerCase = text.strip().toLowerCase(Locale.ROOT);
        if (!choices.contains(lowerCase)) {
            throw new IllegalArgumentException(
                    "expected one of " + String.join(", ", choices) + "." + Words.closeName(text, choices));
        }
        return lowerCase;
    }

    public static <E extends Enum<E>> E choice(String text, Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(constant -> Words.lowerCase(constant).replace('_', '-'))
                .toList();
        return type.getEnumConstants()[names.indexOf(oneOf(text, names))];
    }
}
