package io.factwatch.check;

import io.factwatch.baseline.Rule;
import io.factwatch.config.CheckConfig;
import io.factwatch.config.TableConfig;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A check of per-day figures against a rule. On a table without a day, each run's figure of the whole table counts. */
abstract class DailyCheck implements Check {
    /** The band of a share is at least this wide either way, so that a flat history does not make it jumpy. */
    static final double SHARE_WIDTH = 0.02;

    final TableConfig table;
    final CheckConfig config;
    final Rule rule;
    private final List<String> by;

    DailyCheck(TableConfig table, CheckConfig config, Rule rule) {
        this.table = table;
        this.config = config;
        this.rule = rule;
        this.by = config.settings().columns("by");
    }

    /** The measures besides the rows of the scope. */
    abstract List<Measure> figures(Target target, Scope scope);

    /** The lines of one segment. */
    abstract List<Line> lines(Evidence evidence, List<Measure> figures, String segment);

    final Scope scope(Target target) {
        return new Scope(
                config.where(),
                by.stream().map(target::field).map(Scope.Split::of).toList());
    }

    @Override
    public final List<Measure> measures(Target target) {
        target.day();
        Scope scope = scope(target);
        return Stream.concat(Stream.of(Measure.rows(scope)), figures(target, scope).stream())
                .toList();
    }

    @Override
    public String definition() {
        return String.join(",", by).toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean judgesDays() {
        return table.day() != null;
    }

    @Override
    public boolean hasBaseline() {
        return true;
    }

    @Override
    public boolean isShare() {
        return true;
    }

    @Override
    public boolean addsUp() {
        return judgesDays();
    }

    @Override
    public List<Verdict> judge(Evidence evidence) {
        Scope scope = scope(evidence);
        List<Measure> figures = figures(evidence, scope);
        List<Line> lines = evidence.history().segments(scope).stream()
                .flatMap(segment -> lines(evidence, figures, segment).stream())
                .toList();
        LineJudge judge = new LineJudge(table, scope, rule, evidence, lines.size());
        SegmentBlame blame = new SegmentBlame(table, evidence);
        return orNoData(
                lines.stream()
                        .flatMap(line -> judge.judge(line, judge.historyDays(line.measures())).stream()
                                .map(verdict -> blame.explain(line, verdict)))
                        .toList(),
                evidence);
    }

    /** A check with no segment to speak of still says so. */
    final List<Verdict> orNoData(List<Verdict> verdicts, Evidence evidence) {
        if (verdicts.stream()
                .anyMatch(verdict ->
                        verdict.day() == null || evidence.days().newest().equals(verdict.day()))) {
            return verdicts;
        }
        Verdict nothing = Verdict.of(
                        Status.NO_DATA,
                        table.key() + " has no rows" + Sentences.filter(config.where()) + " in any segment to judge")
                .about(null, null, judgesDays() ? evidence.days().newest() : null)
                .rows(0)
                .build();
        return Stream.concat(verdicts.stream(), Stream.of(nothing)).toList();
    }
}
