/**
 * Pins a version of a table and works out what changed since an earlier one.
 *
 * <p>A change is described by values, not by files: a {@link io.factwatch.delta.Region} is a condition that every added
 * row meets. Delta can prune with it, and it stays true when OPTIMIZE moves those rows into other files. A region may
 * hold older rows too, but never misses a changed one; where that cannot be promised the change is unknown.
 */
@NullMarked
package io.factwatch.delta;

import org.jspecify.annotations.NullMarked;
