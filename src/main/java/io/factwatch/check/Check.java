package io.factwatch.check;

import io.factwatch.measure.Measure;
import java.util.List;
import java.util.Optional;

/** One kind of judgement. Its constructor reads its own config keys; it is registered in {@link CheckTypes}. */
public interface Check {

    /** The figures wanted from the shared scan. Throws if the table lacks what the check names. */
    default List<Measure> measures(Target target) {
        return List.of();
    }

    /** Throws if the check could not be judged on this table for a reason that its measures do not show. */
    default void verify(Target target) {}

    List<Verdict> judge(Evidence evidence);

    /** Changes whenever earlier verdicts of the check stop being comparable, beyond its filter and the table's day. */
    default String definition() {
        return "";
    }

    /** Whether its verdicts are about days, so that missed and changed days are judged and history can be replayed. */
    default boolean judgesDays() {
        return false;
    }

    /** Whether it is part of the scheduled full scan. */
    default boolean provesKeys() {
        return false;
    }

    /** Whether it judges a figure by a rule that another could replace. */
    default boolean hasBaseline() {
        return false;
    }

    default boolean isShare() {
        return false;
    }

    /** Whether its figures are counts or sums, whose change can be traced to a segment. */
    default boolean addsUp() {
        return false;
    }

    /** Whether it reads a day's rows itself, so that any rewrite of them may change its verdict. */
    default boolean readsRows() {
        return false;
    }

    /** The column whose total it watches, which duplicates overstate. */
    default Optional<String> summedColumn() {
        return Optional.empty();
    }

    /** A query on the table itself that returns the offending rows, where one exists. */
    default Optional<String> plainSql() {
        return Optional.empty();
    }
}
