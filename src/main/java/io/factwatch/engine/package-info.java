/** Spark sessions for the launcher: embedded, on a named master, or over Spark Connect. A job task needs none of this. */
@NullMarked
package io.factwatch.engine;

import org.jspecify.annotations.NullMarked;
