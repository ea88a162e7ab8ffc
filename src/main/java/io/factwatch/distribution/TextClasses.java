package io.factwatch.distribution;

import java.util.Locale;
import java.util.Set;

/** Classes of text: a hash bucket, blanks and placeholders, padding, letter case, kinds of character, and length. */
final class TextClasses {
    static final int BLANK = Buckets.COUNT;
    static final int PLACEHOLDER = BLANK + 1;
    static final int LEADING_SPACE = BLANK + 2;
    static final int TRAILING_SPACE = BLANK + 3;
    /** Shows new padding in a column where one trailing space is common. */
    static final int TRAILING_SPACES = BLANK + 4;

    static final int GARBLED = BLANK + 5;
    static final int UPPER_CASE = BLANK + 6;
    static final int LOWER_CASE = BLANK + 7;
    static final int CAPITALIZED = BLANK + 8;
    static final int MIXED_CASE = BLANK + 9;
    static final int NO_LETTERS = BLANK + 10;
    static final int DIGITS = BLANK + 11;
    static final int PUNCTUATION = BLANK + 12;
    static final int INNER_SPACE = BLANK + 13;
    static final int NOT_ASCII = BLANK + 14;

    /** One class for each length up to {@link #EXACT_LENGTHS}, then four for each doubling. */
    static final int LENGTH = BLANK + 15;

    static final int LENGTHS = 64;
    static final int COUNT = LENGTH + LENGTHS;

    static final int EXACT_LENGTHS = 16;
    /** The start of a long text says enough about its characters. */
    private static final int MOST_READ = 256;

    private static final int LONGEST_PLACEHOLDER = 14;
    private static final Set<String> PLACEHOLDERS =
            Set.of(("n/a,na,n.a.,#n/a,<na>,nan,nat,null,(null),<null>,\\n,nil,none,(none),undefined,unknown,missing,"
                            + "not available,not applicable,(not set),(blank),tbd,-,--,---,?,??,???,.")
                    .split(",", -1));

    private TextClasses() {}

    static void add(int[] counts, String value) {
        counts[Buckets.of(value.hashCode())]++;
        int start = 0;
        int end = value.length();
        while (start < end && isSpace(value.charAt(end - 1))) {
            end--;
        }
        while (start < end && isSpace(value.charAt(start))) {
            start++;
        }
        if (start == end) {
            counts[BLANK]++;
            return;
        }
        counts[LEADING_SPACE] += start > 0 ? 1 : 0;
        counts[TRAILING_SPACE] += end < value.length() ? 1 : 0;
        counts[TRAILING_SPACES] += end + 1 < value.length() ? 1 : 0;
        if (end - start <= LONGEST_PLACEHOLDER
                && PLACEHOLDERS.contains(value.substring(start, end).toLowerCase(Locale.ROOT))) {
            counts[PLACEHOLDER]++;
            return;
        }
        counts[LENGTH + lengthStep(end - start)]++;
        addCharacters(counts, value, start, Math.min(end, start + MOST_READ));
    }

    private static void addCharacters(int[] counts, String value, int start, int end) {
        boolean upper = false;
        boolean lower = false;
        boolean startsUpper = false;
        boolean letters = false;
        boolean digits = false;
        boolean punctuation = false;
        boolean spaces = false;
        boolean notAscii = false;
        boolean garbled = false;
        for (int index = start; index < end; index++) {
            char character = value.charAt(index);
            if (Character.isLetter(character)) {
                startsUpper |= !letters && Character.isUpperCase(character);
                upper |= Character.isUpperCase(character);
                lower |= Character.isLowerCase(character);
                letters = true;
            } else if (Character.isDigit(character)) {
                digits = true;
            } else if (isSpace(character)) {
                spaces = true;
            } else {
                punctuation = true;
                garbled |= character == 0xFFFD || Character.isISOControl(character);
            }
            notAscii |= character > 0x7F;
            garbled |= index > start && isMisreadUtf8(value.charAt(index - 1), character);
        }
        if (upper || lower) {
            counts[!lower ? UPPER_CASE : !upper ? LOWER_CASE : startsUpper ? CAPITALIZED : MIXED_CASE]++;
        }
        counts[NO_LETTERS] += letters ? 0 : 1;
        counts[DIGITS] += digits ? 1 : 0;
        counts[PUNCTUATION] += punctuation ? 1 : 0;
        counts[INNER_SPACE] += spaces ? 1 : 0;
        counts[NOT_ASCII] += notAscii ? 1 : 0;
        counts[GARBLED] += garbled ? 1 : 0;
    }

    /** The two bytes of an accented letter, each read as a Latin-1 character. */
    private static boolean isMisreadUtf8(char first, char second) {
        return (first == 0xC2 || first == 0xC3) && second >= 0x80 && second <= 0xBF;
    }

    private static boolean isSpace(char character) {
        return Character.isWhitespace(character) || character == 0xA0;
    }

    private static int lengthStep(int length) {
        if (length <= EXACT_LENGTHS) {
            return length - 1;
        }
        int doublings = 31 - Integer.numberOfLeadingZeros(length / EXACT_LENGTHS);
        int quarter = (length >> (doublings + 2)) & 3;
        return Math.min(LENGTHS - 1, EXACT_LENGTHS + 4 * doublings + quarter);
    }
}
