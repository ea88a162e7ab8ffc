/**
 * The exact uniqueness proof.
 *
 * <p>A <em>fingerprint</em> is a 64-bit hash of a key. Fingerprints are packed into blocks of bytes, shuffled by
 * <em>bucket</em> and probed in primitive arrays, which avoids Spark's cost per row. A repeated fingerprint only
 * nominates a <em>candidate</em>; real keys confirm it, so the answer equals GROUP BY's. What reaches the driver is
 * capped, whatever the table holds.
 */
@NullMarked
package io.factwatch.grain;

import org.jspecify.annotations.NullMarked;
