package io.factwatch.common;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Turns an exception into one line that is fit for a metric: no stack, no credentials and no row values. */
public final class Errors {
    private static final int LONGEST = 500;
    private static final String HIDDEN = "<hidden>";
    private static final Pattern USER_INFO = Pattern.compile("(?<=://)[^/@\\s:]+:[^@\\s]*@");
    private static final Pattern SECRET = Pattern.compile(
            "(?i)((?:password|passwd|pwd|secret|token|sig|signature|credentials?|(?:access|account|api|secret|encryption)[._-]?key(?:[._-]?id)?)(?:\\.\\w+\\.dfs\\.[\\w.]+)?=)[^&;\\s`'\"]+");
    private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)(https?://)[^\\s\"']*[^\\s\"':]");
    private static final Pattern QUOTED = Pattern.compile("(?s)'.*'|\".*\"");
    private static final Pattern PLAIN_PARAMETER =
            Pattern.compile("(?i).*(type|config|path|file|name|suggestion|alternative|precision|scale)");

    /** A Spark Connect client has no text for Delta's errors, and reports only their names. */
    private static final Pattern UNKNOWN_TO_CLIENT = Pattern.compile("Cannot find main error class '(\\w+)'");

    /** The XML parser's reasons quote the value in many ways. */
    private static final Pattern XPATH_FAILURE = Pattern.compile("Invalid XML document: |Error loading expression '");

    private Errors() {}

    public static String describe(Throwable failure) {
        if (ExceptionUtils.getThrowableList(failure).stream()
                .anyMatch(each ->
                        XPATH_FAILURE.matcher(String.valueOf(each.getMessage())).find())) {
            return "an xpath function met a value that is not well-formed XML";
        }
        Optional<String> storage = StorageErrors.explain(failure);
        if (storage.isPresent()) {
            return withoutCredentials(storage.get());
        }
        Throwable cause = mostTelling(failure);
        String message =
                Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        Matcher unknown = UNKNOWN_TO_CLIENT.matcher(message);
        if (unknown.find()) {
            return "[" + unknown.group(1) + "]";
        }
        if (!(cause instanceof FactwatchException || cause instanceof AnalysisException)) {
            message = withoutRowValues(cause, message);
        }
        String line =
                message.strip().lines().findFirst().orElse(cause.getClass().getSimpleName());
        line = withoutCredentials(line).replaceFirst(";( line \\d+ pos \\d+;?)?$", "");
        return line.length() > LONGEST ? line.substring(0, LONGEST) + "..." : line;
    }

    public static String withoutCredentials(String text) {
        return SECRET.matcher(USER_INFO.matcher(text).replaceAll(HIDDEN + "@")).replaceAll("$1" + HIDDEN);
    }

    /** For text that quotes a config, where a webhook's address may have been put in the wrong place. */
    public static String withoutWebAddresses(String text) {
        return WEB_ADDRESS.matcher(text).replaceAll("$1" + HIDDEN);
    }

    @SuppressWarnings("deprecation") // Spark 3.5 lacks getCondition.
    private static Throwable mostTelling(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null
                && !(cause instanceof FactwatchException || cause instanceof AnalysisException)) {
            if (cause instanceof SparkThrowable spark
                    && spark.getErrorClass() != null
                    && !spark.getErrorClass().startsWith("_LEGACY")
                    && !spark.getErrorClass().startsWith("TASK_WRITE")) {
                break;
            }
            cause = cause.getCause();
        }
        return cause;
    }

    /** Errors raised while rows flow quote the value that broke them. */
    private static String withoutRowValues(Throwable cause, String message) {
        if (cause instanceof IOException) {
            return message;
        }
        if (!(cause instanceof SparkThrowable spark)
                || spark.getMessageParameters().isEmpty()) {
            return QUOTED.matcher(message).replaceAll(HIDDEN);
        }
        String hidden = message;
        for (Map.Entry<String, String> parameter : spark.getMessageParameters().entrySet()) {
            String value = parameter.getValue();
            if (value != null
                    && !value.isBlank()
                    && !PLAIN_PARAMETER.matcher(parameter.getKey()).matches()) {
                hidden = hidden.replace(value, HIDDEN);
            }
        }
        return hidden;
    }
}
