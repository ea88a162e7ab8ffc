package io.factwatch.common;

import java.util.Locale;
import java.util.regex.Pattern;

/** What a column's name suggests it holds. These are hints for diagnosis and {@code init}; no verdict rests on them. */
public final class ColumnNames {
    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern LOADING = Pattern.compile(
            "load(ed)?|ingest(ed|ion)?|etl|elt|dwh?|batch|insert(ed)?|synced|extracted|processed|imported|written|received|arrived");
    private static final Pattern IDENTIFYING =
            Pattern.compile("id|.*uuid|guid|sk|pk|.*key|no|nr|num|.*number|code|sku|line|seq|sequence|position|ref");
    private static final Pattern AMOUNT = Pattern.compile(
            "qty|.*quantity|.*amount|.*price|cents|total|cost|units|count|revenue|weight|distance|duration|delay|elapsed");

    private ColumnNames() {}

    public static boolean has(String name, Pattern word) {
        return WORD_BREAK
                .splitAsStream(name)
                .anyMatch(each -> word.matcher(each.toLowerCase(Locale.ROOT)).matches());
    }

    /** Such as {@code _loaded_at} or {@code batch_id}. */
    public static boolean tellsOfLoading(String name) {
        return has(name, LOADING);
    }

    /** Such as {@code order_id} or {@code InvoiceNo}. */
    public static boolean identifies(String name) {
        return has(name, IDENTIFYING);
    }

    /** Whether the column holds something that is measured or added up. */
    public static boolean isAmount(Field field) {
        boolean fractional = field.kind() == ValueKind.FLOATING || field.kind() == ValueKind.DECIMAL;
        return !identifies(field.name())
                && (fractional || (field.kind() == ValueKind.INTEGER && has(field.name(), AMOUNT)));
    }
}
