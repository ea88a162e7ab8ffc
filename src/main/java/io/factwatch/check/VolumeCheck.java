package io.factwatch.check;

import static java.util.stream.Collectors.groupingBy;

import io.factwatch.baseline.Figure;
import io.factwatch.common.Words;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.config.Values;
import io.factwatch.measure.DaySeries;
import io.factwatch.measure.History;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    List<Measure> figures(Target target, Scope scope) {
        if (!soFar) {
            return List.of();
        }
        Column quarter = target.day().orElseThrow().quarterHour();
        return List.of(Measure.rows(scope.and(new Scope.Split("the time of day", "quarter hour", quarter, true))));
    }

    @Override
    List<Line> lines(Evidence evidence, List<Measure> figures, String segment) {
        Measure rows = Measure.rows(scope(evidence));
        return List.of(Line.amount(
                evidence.history(), null, segment, Figure.COUNT, rows, count -> Words.count((long) count, "row")));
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
    public List<Verdict> judge(Evidence evidence) {
        if (soFar) {
            return judgeSoFar(evidence);
        }
        long undated = (long) evidence.history().rows().undated();
        return super.judge(evidence).stream()
                .map(verdict -> undated == 0
                        ? verdict
                        : verdict.toBuilder().detail("undated_rows", undated).build())
                .toList();
    }

    /** Today is still changing, so the verdict is about the table as it stands and the next run replaces it. */
    private List<Verdict> judgeSoFar(Evidence evidence) {
        LocalDateTime clock = LocalDateTime.ofInstant(
                evidence.now().minus(config.lag()), table.policy().zone());
        LocalDate today = clock.toLocalDate();
        int quarters = clock.toLocalTime().toSecondOfDay() / 60 / MINUTES_PER_QUARTER;
        LocalTime until = LocalTime.MIDNIGHT.plusMinutes((long) quarters * MINUTES_PER_QUARTER);
        Scope scope = scope(evidence);
        History history = evidence.history();
        Measure byQuarter = figures(evidence, scope).get(0);
        List<String> segments = history.segments(scope);
        Map<String, List<String>> elapsed = history.segments(byQuarter.scope()).stream()
                .filter(part ->
                        !Scope.lastValue(part).equals("NULL") && Integer.parseInt(Scope.lastValue(part)) < quarters)
                .collect(groupingBy(Scope::parent));
        LineJudge judge = new LineJudge(table, scope, rule, evidence, segments.size(), Days.only(today));
        List<Verdict> verdicts = new ArrayList<>();
        for (String segment : segments) {
            DaySeries rows = DaySeries.sum(elapsed.getOrDefault(segment, List.of()).stream()
                    .map(part -> history.series(byQuarter, part))
                    .toList());
            LocalDate since = Line.firstDayOf(segment, history.series(Measure.rows(scope), segment));
            Line line = new Line(
                    null,
                    segment,
                    Figure.COUNT,
                    List.of(),
                    rows,
                    rows::on,
                    since,
                    count -> Words.count((long) count, "row") + " before " + until);
            judge.judge(line, Set.of())
                    .forEach(verdict -> verdicts.add(verdict.toBuilder()
                            .about(null, verdict.segment(), null)
                            .detail("day", today)
                            .detail("until", until)
                            .detail(Verdict.STATE, today)
                            .build()));
        }
        return orNoData(verdicts, evidence);
    }

    @Override
    public boolean isShare() {
        return false;
    }
}
