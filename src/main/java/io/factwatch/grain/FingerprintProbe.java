package io.factwatch.grain;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.spark.api.java.function.MapPartitionsFunction;

/** The reduce side of the search for candidates: it finds the fingerprints that occur twice. */
record FingerprintProbe(int mostCandidates) implements MapPartitionsFunction<byte[], byte[]> {

    /** What the search found. Without {@code complete} there were too many candidates, and none are given. */
    record Candidates(long rows, boolean complete, List<Long> fingerprints) {
        /** One task's report. */
        static byte[] write(long rows, boolean complete, Set<Long> repeated) {
            ByteBuffer report = ByteBuffer.allocate(Long.BYTES + 1 + (complete ? repeated.size() * Long.BYTES : 0));
            report.putLong(rows).put((byte) (complete ? 1 : 0));
            if (complete) {
                repeated.forEach(report::putLong);
            }
            return report.array();
        }

        static Candidates read(List<byte[]> reports) {
            long rows = 0;
            boolean complete = true;
            List<Long> fingerprints = new ArrayList<>();
            for (byte[] report : reports) {
                ByteBuffer bytes = ByteBuffer.wrap(report);
                rows += bytes.getLong();
                complete &= bytes.get() == 1;
                while (bytes.hasRemaining()) {
                    fingerprints.add(bytes.getLong());
                }
            }
            return new Candidates(rows, complete && fingerprints.size() <= Duplicates.MOST_LISTED, fingerprints);
        }
    }

    @Override
    public Iterator<byte[]> call(Iterator<byte[]> blocks) {
        FingerprintSet seen = new FingerprintSet();
        Set<Long> repeated = new HashSet<>();
        long rows = 0;
        boolean complete = true;
        int bucket = Blocks.NOTE;
        while (complete && blocks.hasNext()) {
            byte[] block = blocks.next();
            if (Blocks.getInt(block, 0) == Blocks.NOTE) {
                rows += Blocks.getLong(block, Blocks.HEADER);
                complete = Blocks.getLong(block, Blocks.HEADER + Long.BYTES) == 0;
                continue;
            }
            if (Blocks.getInt(block, 0) != bucket) {
                bucket = Blocks.getInt(block, 0);
                seen.clear();
            }
            seen.addAll(block, repeated::add);
            complete = repeated.size() <= mostCandidates;
        }
        return List.of(Candidates.write(rows, complete, repeated)).iterator();
    }
}
