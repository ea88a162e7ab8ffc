package io.factwatch.diagnosis;

import io.factwatch.common.Words;
import io.factwatch.delta.Commit;
import io.factwatch.delta.Snapshot;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Finds the commit that brought duplicates in, by bisecting the loads since the table was last seen clean. */
final class FirstBadCommit {
    /** Bisecting these takes at most eight looks at old versions. */
    private static final int MOST_LOADS = 128;

    private FirstBadCommit() {}

    /** {@code isBad} tells whether the rows of a version have the duplicates. */
    static Optional<Diagnosis> find(Snapshot table, @Nullable Long cleanVersion, Predicate<Dataset<Row>> isBad) {
        Long version = table.version();
        boolean known = cleanVersion != null && version != null && cleanVersion < version;
        List<Commit> loads = table.loads(cleanVersion != null && known ? cleanVersion : -1, MOST_LOADS);
        if (loads.isEmpty() || version == null) {
            return Optional.empty();
        }
        int bad = loads.size() - 1;
        try {
            // The newest load is the likeliest, so the look before it comes first.
            for (int good = -1, next = bad - 1; bad - good > 1; next = (good + bad) / 2) {
                if (isBad.test(table.rowsAt(loads.get(next).version()))) {
                    bad = next;
                } else {
                    good = next;
                }
            }
            long first = loads.get(0).version();
            boolean startsClean = first == 0
                    || (cleanVersion != null && known && loads.size() < MOST_LOADS && first == cleanVersion + 1);
            return Optional.of(
                    describe(loads.get(bad), bad > 0 || startsClean || !isBad.test(table.rowsAt(first - 1))));
        } catch (Exception oldVersionUnreadable) {
            return Optional.of(describe(loads.get(bad), false));
        }
    }

    private static Diagnosis describe(Commit commit, boolean first) {
        if (!first) {
            return new Diagnosis(
                    "they were already there in version " + commit.version(),
                    Map.of("bad_by_version", String.valueOf(commit.version())));
        }
        String time = commit.time().truncatedTo(ChronoUnit.SECONDS).toString();
        Map<String, String> details = new TreeMap<>(Map.of(
                "first_bad_version",
                String.valueOf(commit.version()),
                "first_bad_time",
                time,
                "first_bad_operation",
                commit.operation()));
        if (commit.job() != null) {
            details.put("first_bad_job", commit.job());
        }
        return new Diagnosis(
                "they came with version " + commit.version() + " (" + commit.operation() + " at "
                        + Words.minute(commit.time()) + (commit.job() == null ? "" : ", job " + commit.job()) + ")",
                details);
    }
}
