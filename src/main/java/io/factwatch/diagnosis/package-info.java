/**
 * Says why keys are duplicated, where, and since which commit. It runs only after the verdict is stored, reads a bounded
 * sample of the offending rows, and names columns but never their values.
 */
@NullMarked
package io.factwatch.diagnosis;

import org.jspecify.annotations.NullMarked;
