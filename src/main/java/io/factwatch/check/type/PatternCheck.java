package io.factwatch.check.type;

import io.factwatch.check.series.Sentences;
import io.factwatch.common.Sql;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.Settings;
import io.factwatch.config.TableConfig;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Text that matches a regular expression from its first character to its last. */
final class PatternCheck extends RowRuleCheck {
    private final String name;
    private final String regex;

    PatternCheck(TableConfig table, CheckConfig config) {
        super(table, config);
        Settings settings = config.settings();
        settings.require("column", "the column to check");
        settings.require("regex", "the regular expression that each value has to match");
        name = settings.text("column").orElse("");
        regex = settings.parsed("regex", PatternCheck::regex).orElse("");
    }

    private static String regex(String text) {
        try {
            Pattern.compile(text);
            Pattern.compile(whole(text));
            return text;
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("this is not a regular expression: " + e.getDescription() + ".", e);
        }
    }

    /** Unlike {@code $}, this does not let a line break at the end pass. */
    private static String whole(String regex) {
        return "\\A(?:" + regex + ")\\z";
    }

    @Override
    List<RowRule> rules(Function<String, Named> columns) {
        Named column = columns.apply(name);
        return List.of(new RowRule(
                column.name(),
                "CAST(" + column.sql() + " AS STRING) NOT RLIKE " + Sql.literal(whole(regex)),
                "whose " + column.name() + " does not match " + Sentences.quoted(regex)));
    }
}
