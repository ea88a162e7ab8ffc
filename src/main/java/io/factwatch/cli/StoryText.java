package io.factwatch.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.factwatch.check.Part;
import io.factwatch.check.Status;
import io.factwatch.common.Prose;
import io.factwatch.common.Words;
import io.factwatch.store.Clue;
import io.factwatch.store.Explanation;
import io.factwatch.store.Result;
import io.factwatch.store.Story;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Failures and errors as the terminal shows them: one story for each fault, and a list of them that fits a screen. */
final class StoryText {
    private static final List<String> WORST_FIRST = List.of("BLOCK", "ERROR", "WARN", "INFO");
    /** With a heading, a line on the rest and the tally, this fills 24 lines. */
    private static final int MOST_LISTED = 18;

    private static final int SCREEN_WIDTH = 120;
    private static final int MOST_NAMED = 10;
    private static final int LABEL_WIDTH = 11;

    private StoryText() {}

    static List<Story<Result>> stories(List<Result> results) {
        return Story.of(
                results.stream().filter(Result::isTrouble).toList(),
                Clue::of,
                Comparator.comparingInt(result -> WORST_FIRST.indexOf(label(result))));
    }

    /** One story in full, with at most {@code most} failures of each check. */
    static List<String> lines(Story<Result> story, int most) {
        Result lead = story.lead();
        Explanation said = Explanation.of(lead);
        List<String> lines = new ArrayList<>(findings(said));
        lines.addAll(labelled("Related:", lead.status() == Status.ERROR ? likewise(story) : related(story, most)));
        lines.addAll(nextStep(said));
        story.members().stream()
                .filter(result -> most > 1 && !label(result).equals("INFO"))
                .flatMap(result -> Terminal.contact(result.owner(), result.runbook()).stream())
                .distinct()
                .limit(MOST_NAMED)
                .forEach(lines::add);
        return Stream.concat(
                        Stream.of(Terminal.line(label(lead), said.headline())),
                        lines.stream().map(line -> Terminal.line("", line)))
                .toList();
    }

    /** What follows the headline of one result. */
    static List<String> body(Explanation said) {
        return Stream.concat(findings(said).stream(), nextStep(said).stream()).toList();
    }

    private static List<String> findings(Explanation said) {
        List<String> lines = new ArrayList<>(Stream.ofNullable(said.facts()).toList());
        lines.addAll(labelled(Part.CAUSE.label(), sentences(said.cause())));
        lines.addAll(labelled(Part.EFFECT.label(), sentences(said.effect())));
        return lines;
    }

    /** The command has a line to itself, so that it can be copied whole. */
    private static List<String> nextStep(Explanation said) {
        return labelled(
                Part.ADVICE.label(),
                Stream.concat(Stream.ofNullable(said.advice()), Stream.ofNullable(said.nextStep()))
                        .toList());
    }

    private static List<String> sentences(@Nullable String part) {
        return part == null ? List.of() : Prose.split(part);
    }

    private static List<String> labelled(String label, List<String> lines) {
        return IntStream.range(0, lines.size())
                .mapToObj(index -> String.format(
                        Locale.ROOT, "%-" + LABEL_WIDTH + "s%s", index == 0 ? label : "", lines.get(index)))
                .toList();
    }

    private static List<String> likewise(Story<Result> story) {
        return Story.likewise(story.members().stream().map(Clue::of).toList()).stream()
                .toList();
    }

    private static List<String> related(Story<Result> story, int most) {
        List<String> lines = new ArrayList<>();
        for (List<Result> own : story.members().stream()
                .collect(groupingBy(
                        result -> List.of(result.tableName(), result.checkName()), LinkedHashMap::new, toList()))
                .values()) {
            own.stream()
                    .limit(most)
                    .filter(result -> !result.equals(story.lead()))
                    .forEach(result -> lines.add((label(result).equals(label(story.lead())) ? "" : label(result) + " ")
                            + Explanation.of(result).headline()));
            if (own.size() > most) {
                lines.add(Words.count((long) own.size() - most, "more failure") + " of the check "
                        + own.get(0).checkName() + " on " + own.get(0).tableName() + ".");
            }
        }
        return lines;
    }

    /** A line for each story that alerts, as far as a screen goes. */
    static List<String> attention(List<Story<Result>> stories) {
        List<Story<Result>> urgent = stories.stream()
                .filter(story -> !label(story.lead()).equals("INFO"))
                .toList();
        if (urgent.isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(List.of("Needs attention, worst first (details above):"));
        for (Story<Result> story : urgent.subList(0, Math.min(MOST_LISTED, urgent.size()))) {
            Explanation said = Explanation.of(story.lead());
            String more = story.others().isEmpty() ? "" : " (+" + story.others().size() + " related)";
            String text = story.lead().status() == Status.ERROR && said.cause() != null
                    ? story.lead().tableName() + " could not be checked: " + said.cause()
                    : said.headline();
            lines.add(Prose.clip(Terminal.line(label(story.lead()), text), SCREEN_WIDTH - more.length()) + more);
        }
        if (urgent.size() > MOST_LISTED) {
            List<Result> rest =
                    urgent.stream().skip(MOST_LISTED).map(Story::lead).toList();
            List<String> tables =
                    rest.stream().map(Result::tableName).distinct().toList();
            lines.add(Prose.clip(
                    Terminal.line(
                            "",
                            "And " + rest.size() + " more, " + label(rest.get(0)) + " at worst, in "
                                    + Words.list(tables, 3) + "."),
                    SCREEN_WIDTH));
        }
        return lines;
    }

    private static String label(Result result) {
        return result.status() == Status.ERROR ? "ERROR" : result.severity().name();
    }
}
