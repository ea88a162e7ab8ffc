/**
 * HOCON to immutable records. Reading never stops at the first mistake: each is noted in {@link
 * io.factwatch.config.Problems}, and they are thrown together.
 */
@NullMarked
package io.factwatch.config;

import org.jspecify.annotations.NullMarked;
