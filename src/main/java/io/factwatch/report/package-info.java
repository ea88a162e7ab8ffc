/** One HTML page that works offline. Text goes through an escaping template, and the page's script sets only text. */
@NullMarked
package io.factwatch.report;

import org.jspecify.annotations.NullMarked;
