/** The files that are made from a config alone: alert queries, plain SQL checks and Databricks bundle resources. */
@NullMarked
package io.factwatch.generate;

import org.jspecify.annotations.NullMarked;
