package io.factwatch.grain;

import io.factwatch.common.ValueKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** The bytes of a real key: fingerprint, copies, length, then each part behind a flag for NULL. */
final class KeyRecord {
    static final int COPIES = Long.BYTES;
    static final int LENGTH = COPIES + Integer.BYTES;
    static final int PARTS = LENGTH + Integer.BYTES;

    private KeyRecord() {}

    /** Writes a row of a fingerprint and {@link KeyParts} carriers into {@code record}, or a larger array. */
    static byte[] write(Row row, long fingerprint, boolean[] isLong, byte[] record) {
        byte[] bytes = record;
        int end = PARTS;
        for (int part = 0; part < isLong.length; part++) {
            Object value = row.get(part + 1);
            int size = value == null ? 0 : isLong[part] ? Long.BYTES : Integer.BYTES + ((byte[]) value).length;
            if (end + 1 + size > bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * (end + 1 + size));
            }
            bytes[end++] = (byte) (value == null ? 0 : 1);
            if (value instanceof Long number) {
                Blocks.setLong(bytes, end, number);
            } else if (value instanceof byte[] text) {
                Blocks.setInt(bytes, end, text.length);
                System.arraycopy(text, 0, bytes, end + Integer.BYTES, text.length);
            }
            end += size;
        }
        Blocks.setLong(bytes, 0, fingerprint);
        Blocks.setInt(bytes, COPIES, 1);
        Blocks.setInt(bytes, LENGTH, end);
        return bytes;
    }

    static int length(byte[] bytes, int start) {
        return Blocks.getInt(bytes, start + LENGTH);
    }

    static boolean sameKey(byte[] left, int leftStart, byte[] right, int rightStart) {
        return Blocks.getLong(left, leftStart) == Blocks.getLong(right, rightStart)
                && Arrays.equals(
                        left,
                        leftStart + PARTS,
                        leftStart + length(left, leftStart),
                        right,
                        rightStart + PARTS,
                        rightStart + length(right, rightStart));
    }

    static List<@Nullable String> show(byte[] bytes, int start, List<ValueKind> kinds) {
        List<@Nullable String> values = new ArrayList<>();
        int offset = start + PARTS;
        for (ValueKind kind : kinds) {
            if (bytes[offset++] == 0) {
                values.add(null);
            } else if (KeyParts.isLong(kind)) {
                values.add(KeyParts.show(kind, Blocks.getLong(bytes, offset)));
                offset += Long.BYTES;
            } else {
                int from = offset + Integer.BYTES;
                offset = from + Blocks.getInt(bytes, offset);
                values.add(KeyParts.show(kind, Arrays.copyOfRange(bytes, from, offset)));
            }
        }
        return values;
    }
}
