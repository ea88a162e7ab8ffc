package io.factwatch.check;

import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.unix_micros;
import static org.apache.spark.sql.functions.when;

import io.factwatch.common.FactwatchException;
import io.factwatch.common.Field;
import io.factwatch.common.Times;
import io.factwatch.common.ValueKind;
import io.factwatch.measure.Measure;
import io.factwatch.measure.Scope;
import io.factwatch.measure.WallClock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Reads when a table was loaded from one of its columns. */
final class LoadTimes {
    /** Writers' clocks may run a little ahead. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private static final int MOST_LOADS = 120;

    /** The newest load time of each recent day, oldest first, and whether later ones were passed over. */
    record Found(List<Instant> times, boolean future) {}

    private final Field field;
    private final Scope scope;
    private final ZoneId zone;
    private final Column micros;

    LoadTimes(Field field, @Nullable String where, ZoneId zone) {
        if (!WallClock.reads(field.kind())) {
            throw new FactwatchException(
                    field.name() + " is " + field.type().simpleString() + ", which is not a load time");
        }
        this.field = field;
        this.scope = Scope.of(where);
        this.zone = zone;
        this.micros = field.kind() == ValueKind.TIMESTAMP ? unix_micros(field.column()) : stated();
    }

    /** A date stands for its last microsecond, since it is fresh through the end of its day. */
    private Column stated() {
        Column wall = WallClock.micros(field.column(), field.kind(), zone);
        Column isDate = field.kind() == ValueKind.STRING
                ? functions.length(functions.rtrim(field.column())).leq(10)
                : lit(field.kind() != ValueKind.TIMESTAMP_NTZ);
        return when(isDate, wall.plus(Times.MICROS_PER_DAY - 1)).otherwise(wall);
    }

    Measure measure() {
        return Measure.maximum(scope, "loaded " + field.definition() + " " + zone.getId(), micros);
    }

    Found find(Evidence evidence) {
        Instant latest = evidence.now().plus(CLOCK_SKEW);
        long limit = field.kind() == ValueKind.TIMESTAMP
                ? Times.micros(latest)
                : Times.wallMicros(LocalDateTime.ofInstant(latest, zone));
        long endOfToday =
                Times.wallMicros(LocalDate.ofInstant(latest, zone).plusDays(1).atStartOfDay()) - 1;
        boolean dates = field.kind() != ValueKind.TIMESTAMP && field.kind() != ValueKind.TIMESTAMP_NTZ;
        Column past = dates ? micros.leq(limit).or(micros.equalTo(endOfToday)) : micros.leq(limit);

        NavigableSet<Long> times = new TreeSet<>();
        Column unsettled = lit(true);
        if (evidence.hasAllDays()) {
            // Only a day whose newest time lies in the future has to be read again.
            NavigableSet<Integer> days = new TreeSet<>();
            evidence.history().series(measure(), Scope.UNSPLIT).forEach((day, time) -> {
                if (time <= limit || (dates && time == endOfToday)) {
                    times.add(time.longValue());
                } else {
                    days.add(day);
                }
            });
            if (days.isEmpty()) {
                return found(times, false);
            }
            unsettled = evidence.day().orElseThrow().select(days);
        }
        Row newest = evidence.collect(evidence.table()
                        .rows()
                        .where(unsettled.and(scope.filter()))
                        .agg(functions.max(when(past, micros)), count_if(functions.not(past))))
                .get(0);
        if (!newest.isNullAt(0)) {
            times.add(newest.getLong(0));
        }
        return found(times, newest.getLong(1) > 0);
    }

    private Found found(NavigableSet<Long> times, boolean future) {
        return new Found(
                times.stream()
                        .skip(Math.max(0, times.size() - MOST_LOADS))
                        .map(time -> field.kind() == ValueKind.TIMESTAMP
                                ? Times.instant(time)
                                : Times.wallTime(time).atZone(zone).toInstant())
                        .toList(),
                future);
    }
}
