package io.factwatch.common;

import java.util.List;
import org.apache.spark.sql.Column;

/** Joins many conditions. */
public final class Conditions {
    private Conditions() {}

    /** A balanced tree in the given order, since a chain of a thousand ORs overflows Spark's stack. */
    public static Column anyOf(List<Column> conditions) {
        int half = conditions.size() / 2;
        return half == 0
                ? conditions.get(0)
                : anyOf(conditions.subList(0, half)).or(anyOf(conditions.subList(half, conditions.size())));
    }
}
