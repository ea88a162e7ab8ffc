package io.factwatch.report;

import static java.util.stream.Collectors.joining;

import io.factwatch.common.Json;
import io.factwatch.common.Words;
import io.factwatch.config.Policy;
import io.factwatch.job.Incident;
import io.factwatch.lifecycle.IncidentHistory;
import io.factwatch.store.Explanation;
import io.factwatch.store.StoredFailure;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An open failure or an incident, as the page shows it. Both take their dates from here.
 *
 * @param state the word on its badge
 * @param days the days of the data
 * @param whole whether it is about the table as a whole, so that its days are only those after which it was checked
 * @param aliases the addresses of the failures that an incident was made of
 */
record Card(
        String id,
        String table,
        String check,
        Health health,
        String state,
        List<LocalDate> days,
        boolean whole,
        @Nullable Instant detected,
        @Nullable Instant closed,
        List<Account> accounts,
        List<String> notes,
        @Nullable String runbook,
        List<String> aliases) {
    private static final int MOST_ACCOUNTS = 3;

    /** What one failure says. */
    record Account(String headline, List<Paragraph> parts, List<Exhibit> exhibits) {
        /** One of an incident's several failures has dates of its own. */
        Account dated(StoredFailure failure) {
            List<Paragraph> all = new ArrayList<>(parts);
            all.add(new Paragraph("Detected", minute(failure.openedAt()), ""));
            return new Account(headline, all, exhibits);
        }

        static Account of(Explanation told, boolean open, Optional<Exhibit> exhibit) {
            List<Paragraph> parts = new ArrayList<>();
            BiConsumer<String, @Nullable String> add = (label, text) -> {
                if (text != null) {
                    parts.add(new Paragraph(label, text, ""));
                }
            };
            add.accept("Details", told.facts());
            add.accept("Cause", told.cause());
            add.accept("Effect", told.effect());
            if (open && (told.advice() != null || told.nextStep() != null)) {
                parts.add(new Paragraph(
                        "Next step",
                        Objects.requireNonNullElse(told.advice(), ""),
                        Objects.requireNonNullElse(told.nextStep(), "")));
            }
            return new Account(told.headline(), parts, exhibit.stream().toList());
        }
    }

    /** One labelled part of a message, and the command that goes with it, which may be empty. */
    record Paragraph(String label, String text, String command) {}

    /** {@code checkedAfter} are the days on which a failure stands that names none itself. */
    static Card of(StoredFailure failure, List<LocalDate> checkedAfter, Exhibits exhibits) {
        Health health = Health.of(failure);
        boolean whole = failure.days().isEmpty();
        return new Card(
                address(failure),
                failure.table(),
                failure.check(),
                health,
                health.word(),
                whole ? checkedAfter : failure.days(),
                whole,
                failure.openedAt() == null ? failure.runAt() : failure.openedAt(),
                null,
                List.of(Account.of(failure.explanation(), true, exhibits.of(failure))),
                owner(failure.owner()),
                failure.runbook(),
                List.of());
    }

    static Card overdue(String table, String job, String message, Policy policy) {
        return new Card(
                "failure-" + Json.digest(table, job).substring(0, 10),
                table,
                "overdue",
                Health.ERROR,
                Health.ERROR.word(),
                List.of(),
                true,
                null,
                null,
                List.of(Account.of(Explanation.of(message, Map.of()), true, Optional.empty())),
                owner(policy.owner()),
                policy.runbook(),
                List.of());
    }

    /** {@code open} has the ids of the failures that have a card of their own, where their exhibit and next step are. */
    static Card of(IncidentHistory history, Set<String> open, Exhibits exhibits) {
        Incident incident = history.incident();
        List<StoredFailure> failures = history.failures();
        List<Account> accounts = failures.isEmpty()
                ? List.of(Account.of(Explanation.of(incident.message(), Map.of()), false, Optional.empty()))
                : failures.stream()
                        .limit(MOST_ACCOUNTS)
                        .map(failure -> {
                            Account account = Account.of(
                                    failure.explanation(),
                                    false,
                                    open.contains(address(failure)) ? Optional.empty() : exhibits.of(failure));
                            return failures.size() > 1 ? account.dated(failure) : account;
                        })
                        .toList();
        List<String> notes = new ArrayList<>(List.of("Incident " + incident.id() + ", " + incident.markInWords()));
        if (failures.size() > MOST_ACCOUNTS) {
            notes.add("and " + Words.count(failures.size() - MOST_ACCOUNTS, "more failure"));
        }
        if (incident.note() != null) {
            notes.add("Note: " + incident.note());
        }
        boolean closed = incident.closedAt() != null;
        return new Card(
                "incident-" + incident.id(),
                incident.table(),
                Objects.requireNonNullElse(incident.check(), "reported"),
                closed ? Health.RECOVERED : failures.stream().map(Health::of).reduce(Health.WARNING, Health::worse),
                closed ? "closed" : "open",
                incident.days(),
                !failures.isEmpty()
                        && failures.stream().allMatch(failure -> failure.days().isEmpty()),
                incident.openedAt(),
                incident.closedAt(),
                accounts,
                notes,
                null,
                failures.stream()
                        .map(Card::address)
                        .filter(address -> !open.contains(address))
                        .toList());
    }

    private static String address(StoredFailure failure) {
        return "failure-" + failure.id();
    }

    private static List<String> owner(@Nullable String owner) {
        return owner == null ? List.of() : List.of("Owner: " + owner);
    }

    boolean isIncident() {
        return id.startsWith("incident-");
    }

    /** The days of the data in words. */
    String dataDays() {
        if (days.isEmpty()) {
            return "whole table";
        }
        return (whole ? "whole table, after " : "")
                + Stream.of(days.get(0), days.get(days.size() - 1))
                        .distinct()
                        .map(Words::day)
                        .collect(joining(" to "));
    }

    /** For the page's script, which names it on each of its days unless another card is {@code listed} in its place. */
    Map<String, Object> brief(boolean listed) {
        return Map.of(
                "id",
                id,
                "check",
                check,
                "state",
                state,
                "days",
                days.stream().map(LocalDate::toEpochDay).toList(),
                "dataDays",
                dataDays(),
                "detected",
                minute(detected),
                "incident",
                isIncident(),
                "listed",
                listed);
    }

    Map<String, Object> view() {
        // Any other scheme could run a script.
        boolean link = runbook != null && runbook.matches("(?i)https?://\\S+");
        Map<String, Object> view = new HashMap<>(Map.of(
                "id",
                id,
                "table",
                table,
                "address",
                Page.inAddress(table),
                "check",
                check,
                "health",
                health.view(),
                "state",
                state,
                "dataDays",
                dataDays(),
                "detected",
                minute(detected),
                "closed",
                minute(closed),
                "accounts",
                accounts));
        view.put(
                "notes",
                runbook == null || link
                        ? notes
                        : Stream.concat(notes.stream(), Stream.of("Runbook: " + runbook))
                                .toList());
        view.put("runbook", runbook != null && link ? runbook : "");
        view.put("aliases", aliases);
        return view;
    }

    private static String minute(@Nullable Instant time) {
        return time == null ? "" : Words.minute(time);
    }
}
