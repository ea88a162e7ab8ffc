/**
 * Pure functions from dated history to an expected range. Nothing here knows Spark.
 *
 * <p>A {@link io.factwatch.baseline.Series} is one figure by day. A {@link io.factwatch.baseline.Rule} judges a day of
 * it against earlier days only, so judging a day later, or with other days, gives the same answer.
 */
@NullMarked
package io.factwatch.baseline;

import org.jspecify.annotations.NullMarked;
