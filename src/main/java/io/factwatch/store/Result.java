package io.factwatch.store;

import io.factwatch.check.Message;
import io.factwatch.check.Part;
import io.factwatch.check.Status;
import io.factwatch.common.Words;
import io.factwatch.config.Severity;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one check said about one column, segment and day: a row of the metrics table. Shares are fractions. */
public record Result(
        String runId,
        Instant runAt,
        String job,
        String tableName,
        @Nullable Long tableVersion,
        String checkName,
        String checkType,
        @Nullable String columnName,
        @Nullable String segment,
        @Nullable LocalDate day,
        Status status,
        Severity severity,
        @Nullable Double observed,
        @Nullable Double expected,
        @Nullable Double lowerBound,
        @Nullable Double upperBound,
        @Nullable Long rowsChecked,
        String message,
        @Nullable String owner,
        @Nullable String runbook,
        Map<String, String> details) {

    /** Whether this is a failure that alerts. */
    public boolean alerts() {
        return status == Status.FAIL && severity != Severity.INFO;
    }

    /** Whether this is a failure that fails the job. */
    public boolean blocks() {
        return status == Status.FAIL && severity == Severity.BLOCK;
    }

    /** Whether this is a failure of any severity or an error, whose message has parts. */
    public boolean isTrouble() {
        return status.isTrouble();
    }

    /** The same result with one more fact in its message, and more details. */
    public Result adding(String clause, Map<String, String> more) {
        return reworded(said -> said.adding(Part.FACTS, clause), more);
    }

    /** The same result with another message, and more details. */
    public Result reworded(UnaryOperator<Message> change, Map<String, String> more) {
        Message said = change.apply(isTrouble() ? Message.read(message, details) : Message.of(message));
        Map<String, String> all = new TreeMap<>(details);
        all.putAll(more);
        if (isTrouble()) {
            all.putAll(said.details());
        }
        return new Result(
                runId,
                runAt,
                job,
                tableName,
                tableVersion,
                checkName,
                checkType,
                columnName,
                segment,
                day,
                status,
                severity,
                observed,
                expected,
                lowerBound,
                upperBound,
                rowsChecked,
                said.text(),
                owner,
                runbook,
                all);
    }

    /** The values under the names of the metrics table's columns, in their order. */
    public Map<String, @Nullable Object> columns() {
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        columns.put("run_id", runId);
        columns.put("run_at", runAt);
        columns.put("job", job);
        columns.put("table_name", tableName);
        columns.put("table_version", tableVersion);
        columns.put("check_name", checkName);
        columns.put("check_type", checkType);
        columns.put("column_name", columnName);
        columns.put("segment", segment);
        columns.put("day", day);
        columns.put("status", Words.lowerCase(status));
        columns.put("severity", Words.lowerCase(severity));
        columns.put("observed", observed);
        columns.put("expected", expected);
        columns.put("lower_bound", lowerBound);
        columns.put("upper_bound", upperBound);
        columns.put("rows_checked", rowsChecked);
        columns.put("message", message);
        columns.put("owner", owner);
        columns.put("runbook", runbook);
        columns.put("details", details);
        return columns;
    }
}
