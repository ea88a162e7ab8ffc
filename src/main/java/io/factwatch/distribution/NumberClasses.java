package io.factwatch.distribution;

/** Classes of numbers: a hash bucket, how round the number is, and its sign and size. */
final class NumberClasses {
    static final int NOT_FINITE = Buckets.COUNT;
    static final int ZERO = NOT_FINITE + 1;

    /** From "more than two decimals" through two, one and none to multiples of 10, 100 and 1,000. */
    static final int ROUNDNESS = ZERO + 1;

    static final int ROUNDNESS_STEPS = 7;
    static final int WHOLE_STEP = 3;

    static final int SIZES_PER_DECADE = 6;
    static final int DECADES_BELOW_ONE = 12;
    static final int SIZES = 32 * SIZES_PER_DECADE;
    static final int NEGATIVE = ROUNDNESS + ROUNDNESS_STEPS;
    static final int POSITIVE = NEGATIVE + SIZES;
    static final int COUNT = POSITIVE + SIZES;

    /** How many of a step's units make 1. */
    private static final double[] UNITS = {0, 100, 10, 1, 0.1, 0.01, 0.001};
    /** Arithmetic on doubles leaves 2.55 * 100 just short of 255. */
    private static final double ROUNDING = 1e-14;
    /** Beyond this, that allowance would make every number look round. */
    private static final double LARGEST_EXACT = 1e11;

    private NumberClasses() {}

    static void add(int[] counts, double value) {
        if (!Double.isFinite(value)) {
            counts[NOT_FINITE]++;
            return;
        }
        // Adding 0.0 turns -0.0 into 0.0.
        counts[Buckets.of(Double.doubleToLongBits(value + 0.0))]++;
        if (value == 0) {
            counts[ZERO]++;
            return;
        }
        double size = Math.abs(value);
        counts[ROUNDNESS + roundness(size)]++;
        counts[(value < 0 ? NEGATIVE : POSITIVE) + sizeStep(size)]++;
    }

    private static int sizeStep(double size) {
        // The nudge keeps a power of ten in one class on every processor.
        int step = (int) Math.floor((Math.log10(size) + DECADES_BELOW_ONE) * SIZES_PER_DECADE + 1e-9);
        return Math.max(0, Math.min(SIZES - 1, step));
    }

    private static int roundness(double size) {
        if (size >= LARGEST_EXACT) {
            return WHOLE_STEP;
        }
        int step = 0;
        while (step + 1 < ROUNDNESS_STEPS && isWhole(size * UNITS[step + 1])) {
            step++;
        }
        return step;
    }

    private static boolean isWhole(double size) {
        return Math.abs(size - Math.rint(size)) <= ROUNDING * size;
    }

    /** The share of a day's values in each size class, whatever their sign. */
    static double[] sizes(Summary day) {
        double[] sizes = day.shares(POSITIVE, POSITIVE + SIZES);
        double[] negative = day.shares(NEGATIVE, NEGATIVE + SIZES);
        for (int step = 0; step < SIZES; step++) {
            sizes[step] += negative[step];
        }
        return sizes;
    }
}
