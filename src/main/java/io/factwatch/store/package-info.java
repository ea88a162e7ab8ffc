/**
 * The Delta tables that Factwatch writes.
 *
 * <p>Runs only append, so they never conflict. Which row is current is decided by its {@link
 * io.factwatch.store.Sequence}, not by the order of the writes. Results are written before state: a run that dies in
 * between is simply done again.
 */
@NullMarked
package io.factwatch.store;

import org.jspecify.annotations.NullMarked;
