package io.factwatch.baseline;

import java.util.function.BiFunction;

/**
 * Judges a share on every day up to the one that is asked for, as nightly runs would have, and keeps the days that fail
 * out of later baselines. A first run, a backtest and a year of nightly runs then give a day the same verdict.
 */
final class ShareReplay {
    /** Well within the days that are replayed, so that it does not matter whether those begin in an old incident. */
    private static final int LONGEST_INCIDENT_DAYS = 730;
    /** A table's first days are often a trial, and do not outweigh the quarter after them. */
    private static final int TRIAL_DAYS = 14;

    private static final int DAYS_TO_OUTLAST_A_TRIAL = 91;

    private final Rule rule;
    private final IndexedSeries history;
    private final Forecast forecast;
    private final BiFunction<Band, Double, Judgement> judge;
    private final ShareIncident incident = new ShareIncident();
    private double lowest = Double.POSITIVE_INFINITY;
    private double highest = Double.NEGATIVE_INFINITY;
    /** For how many days from its first the share was 100%. */
    private int daysOfEveryRow;

    private int position;

    /** {@code judge} holds a share against a band and the rule's limits. */
    ShareReplay(Rule rule, IndexedSeries history, Forecast forecast, BiFunction<Band, Double, Judgement> judge) {
        this.rule = rule;
        this.history = history;
        this.forecast = forecast;
        this.judge = judge;
    }

    /** Indexes are asked for in rising order. */
    Judgement at(int index) {
        for (; position < index; position++) {
            if (mayFail(position)) {
                judgeDay(position);
            }
            remember(position);
        }
        Judgement judgement = judgeDay(index);
        remember(position++);
        return judgement;
    }

    /** Most columns hardly move, and a day within the least width of every earlier one needs no band. */
    private boolean mayFail(int index) {
        double share = history.value(index);
        boolean near = share - lowest <= rule.minWidth() && highest - share <= rule.minWidth();
        return incident.isOpen() || !near || rule.breaksLimit(share);
    }

    private void remember(int index) {
        lowest = Math.min(lowest, history.value(index));
        highest = Math.max(highest, history.value(index));
        daysOfEveryRow += lowest == 1 ? 1 : 0;
    }

    private Judgement judgeDay(int index) {
        if (history.levelStart(index) == index) {
            incident.close();
        }
        Band band = isOutlasted(index) ? adoptLevel(index) : forecast.bandAt(index);
        Judgement judgement = judge.apply(incident.narrow(band), history.value(index));
        if (!judgement.failed()) {
            // A holiday may pass however low it is, which does not show a repair.
            if (!history.isQuiet(index)) {
                incident.close();
            }
            return judgement;
        }
        history.markFailed(index);
        if (band.expected() == null || !history.hasFailed(index) || !Double.isFinite(judgement.observed())) {
            incident.close();
            return judgement;
        }
        return incident.extend(history.day(index), judgement, band);
    }

    private boolean isOutlasted(int index) {
        if (!incident.isOpen()) {
            return false;
        }
        long since = incident.since().toEpochDay();
        long days = history.epochDay(index) - since;
        int start = history.indexOf(since);
        // A column that is added to a table was null in every row before.
        return days >= LONGEST_INCIDENT_DAYS
                || (days >= DAYS_TO_OUTLAST_A_TRIAL && start < TRIAL_DAYS)
                || (days >= IndexedSeries.WEEK && daysOfEveryRow > 0 && start <= daysOfEveryRow + 1);
    }

    private Band adoptLevel(int index) {
        history.adoptLevel(history.indexOf(incident.since().toEpochDay()), index);
        incident.close();
        Band band = forecast.bandAt(index);
        Double level = band.expected();
        return level == null
                ? band
                : band.noting(NewLevel.note(MetricKind.SHARE, level, Math.max(0, level - incident.distance())));
    }
}
