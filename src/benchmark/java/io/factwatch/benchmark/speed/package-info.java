/** Times Factwatch beside plain SQL, native engines and Deequ, after checking that they give the same answer. */
@NullMarked
package io.factwatch.benchmark.speed;

import org.jspecify.annotations.NullMarked;
