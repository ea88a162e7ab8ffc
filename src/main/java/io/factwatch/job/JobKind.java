package io.factwatch.job;

/** What is being done, as the metrics table's {@code job} column names it. */
enum JobKind {
    RUN,
    SCAN,
    BACKTEST,
    ACCEPT
}
