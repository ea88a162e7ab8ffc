/** A seeded grocery warehouse with planted incidents. The real jobs run on it; nothing that they report is scripted. */
@NullMarked
package io.factwatch.demo;

import org.jspecify.annotations.NullMarked;
