/** The commands and their terminal output. {@link io.factwatch.cli.Main} starts its own session; {@link io.factwatch.cli.Task} uses the one it is given. */
@NullMarked
package io.factwatch.cli;

import org.jspecify.annotations.NullMarked;
