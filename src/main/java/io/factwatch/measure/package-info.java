/**
 * Mergeable per-day aggregates, and the one scan that computes them.
 *
 * <p>A {@link io.factwatch.measure.Measure} is named by what it measures, never by a threshold. The {@link
 * io.factwatch.measure.History} holds its value for each day and segment; a day that is measured again replaces the old
 * value. Days are numbered from 1970-01-01.
 */
@NullMarked
package io.factwatch.measure;

import org.jspecify.annotations.NullMarked;
