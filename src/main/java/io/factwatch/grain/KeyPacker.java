package io.factwatch.grain;

import io.factwatch.common.ValueKind;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Row;

/** The map side of counting real keys. Copies that lie close together travel as one record. */
record KeyPacker(Layout layout, FingerprintFilter filter, List<ValueKind> kinds) implements Feed.Reader<Row> {
    private static final int RECENT = 1_024;

    @Override
    public Iterator<byte[]> read(Feed<Row> keys) {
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
                boolean more = keys.step(this::offer);
                if (!more) {
                    Arrays.stream(recent).forEach(this::send);
                    note(rows);
                }
                return more;
            }

            private void offer(Row row) {
                rows++;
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
