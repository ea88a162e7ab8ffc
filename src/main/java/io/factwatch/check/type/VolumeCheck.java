package io.factwatch.check.type;

import io.factwatch.baseline.MetricKind;
import io.factwatch.check.CheckContext;
import io.factwatch.check.DaysToJudge;
import io.factwatch.check.Findings;
import io.factwatch.check.Seen;
import io.factwatch.check.Status;
import io.factwatch.check.Symptom;
import io.factwatch.check.Target;
import io.factwatch.check.Verdict;
import io.factwatch.check.series.DailyCheck;
import io.factwatch.check.series.MetricSeries;
import io.factwatch.check.series.RuleSettings;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;

/** The rows of a day, or of today so far. */
final class VolumeCheck extends DailyCheck {
    private static final int MINUTES_PER_QUARTER = 15;

    private final boolean soFar;

    VolumeCheck(TableConfig table, CheckConfig config) {
        super(table, config, RuleSettings.amount(config.settings()));
        soFar = config.settings().parsed("so-far", Values::flag).orElse(false);
        if (table.day() == null) {
            config.settings().problem("volume needs the table's `day`; for a table without one, use row-count.");
        }
    }

    @Override
    protected List<Measure> figures(Target target, Scope scope) {
        if (!soFar) {
            return List.of();
        }
        Column quarter = target.day().orElseThrow().quarterHour();
        return List.of(Measure.rows(scope.and(new Scope.Split("the time of day", "quarter hour", quarter, true))));
    }

    @Override
    protected List<MetricSeries> series(CheckContext context, List<Measure> figures, String segment) {
        Measure rows = Measure.rows(scope(context));
        return List.of(MetricSeries.amount(
                context.history(), null, segment, MetricKind.COUNT, rows, count -> Words.count((long) count, "row")));
    }

    @Override
    public String definition() {
        return super.definition() + (soFar ? "|so far" : "");
    }

    @Override
    public boolean judgesDays() {
        return !soFar;
    }

    @Override
    public Findings judge(CheckContext context) {
        if (soFar) {
            return Findings.of(orNoData(
                    context.history().segments(scope(context)).stream()
                            .flatMap(segment -> judgeSoFar(context, segment))
                            .toList(),
                    context));
        }
        long undated = (long) context.history().rows().undated();
        return Findings.of(super.judge(context).verdicts().stream()
                .map(verdict -> undated == 0
                        ? verdict
                        : verdict.toBuilder().detail("undated_rows", undated).build())
                .toList());
    }

    /** Today is still changing, so the verdict is about the table as it stands. A blocking one holds until its rows come. */
    private Stream<Verdict> judgeSoFar(CheckContext context, String segment) {
        return context
                .past()
                .blockingSince(new Verdict.Subject(null, Scope.label(segment), null))
                .flatMap(since -> judgeUpTo(since, context, segment))
                .filter(then -> then.status() == Status.FAIL)
                .or(() -> judgeUpTo(context.now(), context, segment))
                .stream();
    }

    private Optional<Verdict> judgeUpTo(Instant time, CheckContext context, String segment) {
        LocalDateTime clock =
                LocalDateTime.ofInstant(time.minus(config.lag()), table.policy().zone());
        LocalDate today = clock.toLocalDate();
        int quarters = clock.toLocalTime().toSecondOfDay() / 60 / MINUTES_PER_QUARTER;
        LocalTime until = LocalTime.MIDNIGHT.plusMinutes((long) quarters * MINUTES_PER_QUARTER);
        History history = context.history();
        Measure byQuarter = figures(context).get(0);
        List<String> elapsed = history.segments(byQuarter.scope()).stream()
                .filter(part -> Scope.parent(part).equals(segment)
                        && !Scope.lastValue(part).equals("NULL")
                        && Integer.parseInt(Scope.lastValue(part)) < quarters)
                .toList();
        MetricSeries series = new MetricSeries(
                null,
                segment,
                MetricKind.COUNT,
                List.of(),
                source -> {
                    DaySeries rows = DaySeries.sum(elapsed.stream()
                            .map(part -> source.series(byQuarter, part))
                            .toList());
                    return new MetricSeries.Values(rows, rows::on);
                },
                false,
                true,
                MetricSeries.firstDayOf(
                        segment, history.series(context.measures().get(0), segment)),
                count -> Words.count((long) count, "row") + " before " + until);
        return judgeOf(
                        context,
                        DaysToJudge.all(today, today),
                        history.segments(scope(context)).size())
                .judge(series, Set.of())
                .stream()
                .filter(verdict -> today.equals(verdict.day()))
                .findFirst()
                .map(verdict -> verdict.toBuilder()
                        .about(null, verdict.segment(), null)
                        .detail("day", today)
                        .detail("until", until)
                        .seen(new Seen.State(today.toString(), null))
                        .build());
    }

    @Override
    public Symptom symptom(Verdict failure) {
        return Symptom.bySide(failure, Symptom.FEWER_ROWS, Symptom.MORE_ROWS);
    }

    @Override
    public boolean isShare() {
        return false;
    }
}
