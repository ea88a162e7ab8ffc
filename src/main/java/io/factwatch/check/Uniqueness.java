package io.factwatch.check;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.Sql;
import io.factwatch.common.Words;
import io.factwatch.config.TableConfig;
import io.factwatch.grain.Duplicates;
import io.factwatch.grain.Key;
import io.factwatch.grain.Proof;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Judges proofs of uniqueness, allowing for the duplicates that somebody has waived. */
final class Uniqueness {
    /** The known duplicates of each key: copies by fingerprint, or null where there are too many to list. */
    record Known(Map<String, @Nullable Map<Long, Long>> copiesByKey) {}

    private final TableConfig table;
    private final Evidence evidence;
    private final Known known = new Known(new TreeMap<>());

    Uniqueness(TableConfig table, Evidence evidence) {
        this.table = table;
        this.evidence = evidence;
    }

    /** {@code rows} says which rows are meant, such as " where ...". */
    Verdict.Builder judge(Key key, @Nullable String where, String rows) {
        return judge(key, where, rows, evidence.prove(key, where));
    }

    Verdict.Builder judge(Key key, @Nullable String where, String rows, Proof proof) {
        Duplicates found = proof.duplicates();
        String id = key.definition() + "|" + where;
        if (found.keys() > 0) {
            known.copiesByKey().put(id, found.copies());
            evidence.offer(known, !known.copiesByKey().containsValue(null));
        }
        String message = found.keys() == 0
                ? table.key() + " has no duplicates on " + key.label() + rows
                : table.key() + " has " + Words.count(found.keys(), "duplicated key") + " on " + key.label() + rows
                        + ", with " + Words.count(found.surplus(), "surplus row") + " where there should be none";
        Verdict.Builder verdict = Verdict.of(found.keys() == 0 ? Status.PASS : Status.FAIL, message)
                .offenders(found.keys())
                .rows(found.rows())
                .detail("surplus_rows", found.surplus())
                .detail(Verdict.KEY, key.text())
                .detail("read", proof.read())
                .detail("coverage", Objects.requireNonNullElse(proof.gap(), "the whole table"))
                .detail(Verdict.SLICE, evidence.narrowedTo().orElse(null))
                .detail(Verdict.OFFERED, found.keys() == 0 ? null : "the duplicates known today");
        Map<Long, Long> copies = found.copies();
        Optional<Evidence.Accepted<Known>> waiver = evidence.accepted(Known.class);
        boolean failed = found.keys() > 0;
        if (failed && copies != null && waiver.isPresent()) {
            Map<Long, Long> waived = Objects.requireNonNullElse(
                    waiver.get().state().copiesByKey().get(id), Map.of());
            long fresh = copies.entrySet().stream()
                    .filter(each -> each.getValue() > waived.getOrDefault(each.getKey(), 0L))
                    .count();
            failed = fresh > 0;
            verdict.status(failed ? Status.FAIL : Status.PASS)
                    .adding(
                            failed
                                    ? Words.number((double) fresh) + " of the keys came after the waiver"
                                    : waiver.get().note())
                    .detail("waived_keys", copies.size() - fresh);
        }
        return verdict.adding(proof.gap() == null ? null : "this covers only part of the table: " + proof.gap())
                .adding(failed ? Sentences.grain(table) : null);
    }

    /** The duplicated keys by plain SQL. */
    static String plainSql(TableConfig table, List<String> key, @Nullable String where) {
        String columns = key.stream().map(Sql::column).collect(joining(", "));
        return "SELECT " + columns + ", count(*) AS factwatch_copies\nFROM "
                + table.table().sql() + (where == null ? "" : "\nWHERE " + Sql.bracketed(where)) + "\nGROUP BY "
                + columns + "\nHAVING count(*) > 1";
    }
}
