/** Times Factwatch beside plain SQL and Deequ, in one JVM, after checking that they give the same answer. */
@NullMarked
package io.factwatch.benchmark.speed;

import org.jspecify.annotations.NullMarked;
