/**
 * The check types. A {@link io.factwatch.check.Check} declares the measures it needs and turns {@link
 * io.factwatch.check.Evidence} into verdicts; reading tables and the store is left to the evidence.
 */
@NullMarked
package io.factwatch.check;

import org.jspecify.annotations.NullMarked;
