package io.factwatch.check.type;

import io.factwatch.check.series.Sentences;
import io.factwatch.common.Sql;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import java.util.List;
import java.util.function.Function;

/** A SQL condition that is not false for any row. */
final class RuleCheck extends RowRuleCheck {
    private final String must;

    RuleCheck(TableConfig table, CheckConfig config) {
        super(table, config);
        config.settings().require("must", "the SQL condition that every row has to meet");
        must = config.settings().parsed("must", Values::expression).orElse("true");
    }

    @Override
    List<RowRule> rules(Function<String, Named> columns) {
        return List.of(new RowRule(null, "NOT " + Sql.bracketed(must), "breaking the rule " + Sentences.quoted(must)));
    }
}
