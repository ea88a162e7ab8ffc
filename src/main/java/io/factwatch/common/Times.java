package io.factwatch.common;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.unix_date;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/** Times as plain numbers, which mean the same in every session time zone and calendar. */
public final class Times {
    public static final long MICROS_PER_DAY = 86_400_000_000L;

    private Times() {}

    public static long micros(Instant instant) {
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1_000;
    }

    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    /** A wall-clock time as microseconds since 1970-01-01 00:00 on the same wall clock. */
    public static long wallMicros(LocalDateTime time) {
        return micros(time.toInstant(ZoneOffset.UTC));
    }

    public static LocalDateTime wallTime(long wallMicros) {
        return LocalDateTime.ofInstant(instant(wallMicros), ZoneOffset.UTC);
    }

    /** {@link #wallMicros(LocalDateTime)} of a TIMESTAMP_NTZ column. */
    public static Column wallMicros(Column timestampNtz) {
        Column wholeDays = unix_date(timestampNtz.cast("date")).cast("long").multiply(MICROS_PER_DAY);
        Column minutes = functions.hour(timestampNtz).multiply(60L).plus(functions.minute(timestampNtz));
        Column secondMicros = functions
                .date_part(lit("SECOND"), timestampNtz)
                .multiply(1_000_000)
                .cast("long");
        return wholeDays.plus(minutes.multiply(60_000_000L)).plus(secondMicros);
    }
}
