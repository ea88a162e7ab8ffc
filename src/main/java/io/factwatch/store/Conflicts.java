package io.factwatch.store;

import java.time.Duration;
import java.util.ConcurrentModificationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Repeats a write that lost to another writer. Delta commits nothing on a conflict, so a repeat cannot write twice. */
final class Conflicts {
    /** With {@link #pauseAfter}, these span about half a minute. */
    static final int ATTEMPTS = 10;

    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5_000;

    /** Spark Connect delivers every conflict as a plain SparkException, whose text has the server's error or class name. */
    private static final Pattern NAMES = Pattern.compile(String.join(
            "|",
            "[\\['](DELTA_CONCURRENT_\\w+|DELTA_(METADATA|PROTOCOL)_CHANGED)[\\]'.]",
            "\\b(Concurrent(Append|DeleteRead|DeleteDelete|Transaction|Write)|(Metadata|Protocol)Changed)Exception\\b",
            // IF NOT EXISTS looks first and creates later, and a table's folder appears before the catalog knows it.
            "[\\['](DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION|(SCHEMA|TABLE_OR_VIEW)_ALREADY_EXISTS)[\\]']"));

    private Conflicts() {}

    static void retry(Runnable write) {
        for (int attempt = 1; ; attempt++) {
            try {
                write.run();
                return;
            } catch (Exception failure) {
                if (attempt == ATTEMPTS || !isConflict(failure)) {
                    throw failure;
                }
                pauseAfter(attempt);
            }
        }
    }

    static boolean isConflict(Throwable failure) {
        return ExceptionUtils.getThrowableList(failure).stream()
                .anyMatch(cause -> cause instanceof ConcurrentModificationException
                        || String.valueOf(cause.getMessage()).lines().limit(1).anyMatch(NAMES.asPredicate()));
    }

    /** Longer each time, and partly random so that two losers do not meet again. */
    static void pauseAfter(int attempt) {
        long least = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << (attempt - 1));
        LockSupport.parkNanos(Duration.ofMillis(ThreadLocalRandom.current().nextLong(least, 2 * least))
                .toNanos());
    }
}
