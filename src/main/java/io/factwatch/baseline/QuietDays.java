package io.factwatch.baseline;

import java.time.LocalDate;
import java.util.Optional;

/** Days on which business is expected to be slow. They neither alert for a dip nor enter a baseline. */
@FunctionalInterface
public interface QuietDays {
    QuietDays NONE = day -> Optional.empty();

    /** Why the day is quiet, such as "Thanksgiving", or empty for an ordinary day. */
    Optional<String> reason(LocalDate day);

    default QuietDays or(QuietDays other) {
        return day -> reason(day).or(() -> other.reason(day));
    }
}
