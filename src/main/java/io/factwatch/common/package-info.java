/** What every stage shares: errors, SQL quoting, column and table names, JSON, and number wording. */
@NullMarked
package io.factwatch.common;

import org.jspecify.annotations.NullMarked;
