package io.factwatch.benchmark.detection;

import java.util.BitSet;

/** One rule at one setting. */
interface Detector {
    String setting();

    /** Whether one seed takes minutes, so that only a full run scores it on all of them. */
    default boolean isSlow() {
        return false;
    }

    /** The days after the warm-up that alert, each judged without sight of later days. */
    BitSet alerts(DailyCounts counts);
}
