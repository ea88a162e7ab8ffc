/**
 * The jobs, and the public API: start at {@link io.factwatch.job.Factwatch}.
 *
 * <p>For each table a job pins a version, brings its measurements up to date, lets each check judge, and settles the
 * verdicts against that check's <em>ledger</em> of open failures.
 */
@NullMarked
package io.factwatch.job;

import org.jspecify.annotations.NullMarked;
