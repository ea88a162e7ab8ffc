package io.factwatch.check.type;

import static java.util.stream.Collectors.joining;

import io.factwatch.check.Status;
import io.factwatch.check.Verdict;
import io.factwatch.check.series.Sentences;
import io.factwatch.common.Words;
import io.factwatch.measure.DayColumn;
import io.factwatch.reconcile.DayDifference;
import io.factwatch.reconcile.Operand;
import io.factwatch.reconcile.Reconciliation;
import io.factwatch.reconcile.Side;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Puts the differences between a table and its source into a sentence and its details. */
record ReconcileWording(Reconciliation found) {
    private static final int DAYS_IN_A_MESSAGE = 5;
    private static final int DAYS_IN_DETAILS = 50;

    /** {@code failing} holds those of the compared days that are beyond a tolerance. */
    Verdict.Builder verdict(List<DayDifference> compared, List<DayDifference> failing) {
        Side own = found.pairing().own();
        Side source = found.pairing().source();
        String ours = own.name() + Sentences.filter(own.where());
        String theirs = source.name() + Sentences.filter(source.where());
        List<DayDifference> told = failing.isEmpty() ? compared : failing;
        String differences = differences(told);
        Verdict.Builder verdict;
        if (compared.isEmpty()) {
            verdict = Verdict.of(Status.NO_DATA, "Neither " + ours + " nor " + theirs + " has rows to compare");
        } else if (failing.isEmpty()) {
            verdict = Verdict.of(
                            Status.PASS,
                            ours + " agrees with " + theirs + " in " + aspects()
                                    + (own.day() == null ? "" : " on " + Words.count(compared.size(), "day")))
                    .adding(differences.isEmpty() ? null : "within the tolerance, " + differences);
        } else {
            boolean moved =
                    own.day() != null && total(failing, day -> day.keys().missing()) > 0 && found.hasSameKeysOverall();
            verdict = Verdict.of(
                            Status.FAIL,
                            ours + " differs from " + theirs
                                    + (own.day() == null
                                            ? ""
                                            : " on " + Words.count(failing.size(), "day") + " ("
                                                    + days(failing, DAYS_IN_A_MESSAGE) + ")")
                                    + ": " + differences)
                    .cause(
                            moved
                                    ? "both have the same keys but on different days, so look at each one's day and time-zone"
                                    : null)
                    .detail("days", own.day() == null ? null : days(failing, DAYS_IN_DETAILS))
                    .detail(
                            "by_day",
                            own.day() == null
                                    ? null
                                    : failing.stream()
                                            .skip(Math.max(0, failing.size() - DAYS_IN_DETAILS))
                                            .map(day -> name(day) + ": " + differences(List.of(day)))
                                            .collect(joining("; ")));
        }
        if (!own.key().isEmpty()) {
            verdict.detail("missing_keys", total(told, day -> day.keys().missing()))
                    .detail("extra_keys", total(told, day -> day.keys().extra()));
        }
        if (found.pairing().countsRows()) {
            verdict.detail("row_difference", total(told, DayDifference::rows))
                    .detail(
                            "uneven_keys",
                            own.key().isEmpty()
                                    ? null
                                    : total(told, day -> day.keys().uneven()));
        }
        for (int sum = 0; sum < own.sums().size(); sum++) {
            verdict.detail(
                    "sum_difference." + own.sums().get(sum).name(),
                    amounts(told, sum).stream()
                            .reduce(BigDecimal.ZERO, BigDecimal::add)
                            .stripTrailingZeros()
                            .toPlainString());
        }
        List<DayDifference> waiting = found.waiting();
        return verdict.adding(
                        waiting.isEmpty()
                                ? null
                                : "These days differ too, but are still within the lag: "
                                        + days(waiting, DAYS_IN_A_MESSAGE))
                .adding(
                        found.leavesOutPurgedDays()
                                ? "the days up to " + found.compared().purged() + " are past a retention and left out"
                                : null);
    }

    private String aspects() {
        Side own = found.pairing().own();
        List<String> aspects = new ArrayList<>();
        if (found.pairing().countsRows()) {
            aspects.add("rows");
        }
        if (!own.key().isEmpty()) {
            aspects.add("keys");
        }
        own.sums().forEach(sum -> aspects.add("the total " + sum.name()));
        return String.join(", ", aspects);
    }

    private String differences(List<DayDifference> days) {
        List<String> clauses = new ArrayList<>();
        keys(total(days, day -> day.keys().missing()), "missing").ifPresent(clauses::add);
        keys(total(days, day -> day.keys().extra()), "extra").ifPresent(clauses::add);
        keys(total(days, day -> day.keys().uneven()), "on another number of rows")
                .ifPresent(clauses::add);
        if (found.pairing().countsRows()) {
            gap(
                            "the row count",
                            days.stream()
                                    .map(day -> BigDecimal.valueOf(day.rows()))
                                    .toList())
                    .ifPresent(clauses::add);
        }
        List<Operand> sums = found.pairing().own().sums();
        IntStream.range(0, sums.size()).forEach(sum -> {
            gap("the total " + sums.get(sum).name(), amounts(days, sum)).ifPresent(clauses::add);
            gap(
                            "the count of infinite or undefined "
                                    + sums.get(sum).name(),
                            days.stream()
                                    .map(day -> BigDecimal.valueOf(
                                            day.sums().get(sum).notFinite()))
                                    .toList())
                    .ifPresent(clauses::add);
        });
        return String.join(", ", clauses);
    }

    private static Optional<String> keys(long count, String state) {
        return count == 0
                ? Optional.empty()
                : Optional.of(Words.count(count, "key") + (count == 1 ? " is " : " are ") + state);
    }

    /** Days that are too high and days that are too low are told apart, since they would cancel out. */
    private static Optional<String> gap(String figure, List<BigDecimal> byDay) {
        Optional<String> higher = byDay.stream()
                .filter(each -> each.signum() > 0)
                .reduce(BigDecimal::add)
                .map(sum -> exactly(sum) + " higher");
        Optional<String> lower = byDay.stream()
                .filter(each -> each.signum() < 0)
                .reduce(BigDecimal::add)
                .map(sum -> exactly(sum.negate()) + " lower");
        return (higher.isPresent() && lower.isPresent()
                        ? Optional.of(higher.get() + " on some days and " + lower.get() + " on others")
                        : higher.or(() -> lower))
                .map(gap -> figure + " is " + gap);
    }

    private static String exactly(BigDecimal amount) {
        return String.format(
                Locale.ROOT, "%,." + Math.max(0, amount.stripTrailingZeros().scale()) + "f", amount);
    }

    private static List<BigDecimal> amounts(List<DayDifference> days, int sum) {
        return days.stream().map(day -> day.sums().get(sum).amount()).toList();
    }

    private static long total(List<DayDifference> days, ToLongFunction<DayDifference> figure) {
        return days.stream().mapToLong(figure).sum();
    }

    private static String days(List<DayDifference> days, int most) {
        return Words.list(days.stream().map(ReconcileWording::name).toList(), most);
    }

    private static String name(DayDifference day) {
        return day.day() == DayColumn.UNDATED
                ? "the rows without a day"
                : LocalDate.ofEpochDay(day.day()).toString();
    }
}
