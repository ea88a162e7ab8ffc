package io.factwatch.grain;

import io.factwatch.common.ValueKind;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Row;

/** The map side of counting real keys. Copies that lie close together travel as one record. */
record KeyPacker(Layout layout, FingerprintFilter filter, List<ValueKind> kinds)
        implements MapPartitionsFunction<Row, byte[]> {
    private static final int RECENT = 1_024;
    private static final int ROWS_PER_STEP = 4_096;

    @Override
    public Iterator<byte[]> call(Iterator<Row> keys) {
        boolean[] isLong = new boolean[kinds.size()];
        for (int part = 0; part < isLong.length; part++) {
            isLong[part] = KeyParts.isLong(kinds.get(part));
        }
        return new Blocks(layout) {
            private final byte[][] recent = new byte[RECENT][KeyRecord.PARTS];
            private byte[] spare = new byte[KeyRecord.PARTS];
            private long rows;

            @Override
            boolean pack() {
                for (int taken = 0; taken < ROWS_PER_STEP; taken++) {
                    if (!keys.hasNext()) {
                        Arrays.stream(recent).forEach(this::send);
                        note(rows);
                        return false;
                    }
                    offer(keys.next());
                    rows++;
                }
                return true;
            }

            private void offer(Row row) {
                long fingerprint = row.getLong(0);
                if (!filter.mightContain(fingerprint)) {
                    return;
                }
                byte[] record = KeyRecord.write(row, fingerprint, isLong, spare);
                int slot = (int) fingerprint & (RECENT - 1);
                byte[] held = recent[slot];
                int copies = Blocks.getInt(held, KeyRecord.COPIES);
                if (copies > 0 && copies < Integer.MAX_VALUE && KeyRecord.sameKey(held, 0, record, 0)) {
                    Blocks.setInt(held, KeyRecord.COPIES, copies + 1);
                    spare = record;
                } else {
                    send(held);
                    recent[slot] = record;
                    spare = held;
                }
            }

            private void send(byte[] record) {
                if (Blocks.getInt(record, KeyRecord.COPIES) > 0) {
                    append(record, KeyRecord.length(record, 0));
                }
            }
        };
    }
}
