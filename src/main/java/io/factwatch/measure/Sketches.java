package io.factwatch.measure;

import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;

/** DataSketches HLL sketches of keys, and how far their estimates can be off. */
final class Sketches {
    /** 32 KB a day as stored, and within 1.2% at three standard errors. Spark's default of 12 is within 4.9%. */
    private static final int PRECISION = 16;
    /** Segments multiply the sketches, and their small counts are cheap to settle exactly. */
    private static final int SEGMENT_PRECISION = 12;

    private static final int STANDARD_ERRORS = 3;

    /** The standard error of a merged HLL sketch is this over the root of its slots. */
    private static final double MERGED_ERROR_FACTOR = 1.04;

    private Sketches() {}

    static int precision(Scope scope) {
        return scope.by().isEmpty() ? PRECISION : SEGMENT_PRECISION;
    }

    static byte[] compact(byte[] sketch) {
        return HllSketch.heapify(sketch).copyAs(TgtHllType.HLL_4).toCompactByteArray();
    }

    static double union(List<byte[]> sketches, Scope scope) {
        Union union = new Union(precision(scope));
        sketches.forEach(sketch -> union.update(HllSketch.heapify(sketch)));
        return union.getEstimate();
    }

    /** The largest share by which an estimate is taken to be off. */
    static double relativeError(Scope scope) {
        return STANDARD_ERRORS * MERGED_ERROR_FACTOR / Math.sqrt(1 << precision(scope));
    }
}
