package io.factwatch.report;

/**
 * What the page holds of one table's results.
 *
 * @param first the first day of the calendar, counted from 1970
 * @param calendar the {@link Health#letter} of each day from then on
 * @param json what the page's script draws when the table is opened
 */
record Figures(int first, String calendar, String json) {}
