/** Plants incidents in real daily row counts, and scores Factwatch and its peers on finding them. */
@NullMarked
package io.factwatch.benchmark.detection;

import org.jspecify.annotations.NullMarked;
