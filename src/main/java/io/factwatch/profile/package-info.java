/**
 * Works out a config from a table's own rows. A small sample proposes keys, one pass of sketches weeds them out and
 * profiles the days, and one exact pass settles the best.
 */
@NullMarked
package io.factwatch.profile;

import org.jspecify.annotations.NullMarked;
