package io.factwatch.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.factwatch.notify.Receiver;
import io.factwatch.testing.Lab;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows the manual's task pages in order, as a reader would. It saves each config whose first line names its file, runs
 * each {@code console} block, and compares the output. The pages with the present output are left in target/manual.
 */
@Tag("slow")
class TaskPagesTest {
    private static final List<String> PAGES =
            List.of("getting-started", "schemas", "audit", "failures", "notifications", "databricks", "dbt");
    private static final Pattern BLOCK = Pattern.compile("(?s)```(hocon|console|text slack)\n(.*?)```");
    private static final Pattern FILE_NAME = Pattern.compile("# (\\S+\\.conf)\n");
    private static final String TODAY = "2027-01-08";

    @TempDir
    Path folder;

    @Test
    void everyExamplePrintsWhatItsPageShows() throws IOException {
        Map<Path, String> followed = new LinkedHashMap<>();
        try (Receiver slack = new Receiver()) {
            for (String name : PAGES) {
                if (name.equals("failures")) {
                    // One run serves both pages, since a run takes seconds.
                    Matcher config = BLOCK.matcher(Files.readString(Path.of("docs/notifications.md")));
                    assertThat(config.find()).isTrue();
                    save(config.group(2), slack);
                }
                Path page = Path.of("docs", name + ".md");
                String text = follow(Files.readString(page), slack);
                Files.writeString(
                        Files.createDirectories(Path.of("target/manual")).resolve(name + ".md"), text);
                followed.put(page, text);
            }
        }
        for (var page : followed.entrySet()) {
            assertThat(withoutCommitTimes(page.getValue()))
                    .as(page.getKey().toString())
                    .containsAnyOf("```console", "```text slack")
                    .isEqualTo(withoutCommitTimes(Files.readString(page.getKey())));
        }
    }

    private String follow(String page, Receiver slack) throws IOException {
        StringBuilder followed = new StringBuilder();
        Matcher block = BLOCK.matcher(page);
        while (block.find()) {
            String body = switch (block.group(1)) {
                case "hocon" -> save(block.group(2), slack);
                case "console" -> session(block.group(2));
                default -> message(slack);
            };
            block.appendReplacement(followed, Matcher.quoteReplacement("```" + block.group(1) + "\n" + body + "```"));
        }
        return block.appendTail(followed).toString();
    }

    private String save(String config, Receiver slack) throws IOException {
        Matcher name = FILE_NAME.matcher(config);
        if (name.lookingAt()) {
            Files.writeString(
                    folder.resolve(name.group(1)), here(config).replace("${SLACK_WEBHOOK}", '"' + slack.url() + '"'));
        }
        return config;
    }

    private String session(String shown) throws IOException {
        StringBuilder printed = new StringBuilder();
        int code = 0;
        for (String line : shown.lines().filter(each -> each.startsWith("$ ")).toList()) {
            printed.append(line).append('\n');
            if (line.equals("$ echo $?")) {
                printed.append(code).append('\n');
                continue;
            }
            StringWriter out = new StringWriter();
            StringWriter err = new StringWriter();
            code = new Cli(new PrintWriter(out), new PrintWriter(err), _ -> new Session(Lab.spark(), true))
                    .execute(arguments(line));
            assertThat(code).as("%s%n%s%s", line, out, err).isIn(0, 1);
            printed.append(asOnThePage(out.toString()));
        }
        return printed.toString();
    }

    private String[] arguments(String line) throws IOException {
        assertThat(line).startsWith("$ ./factwatch ");
        List<String> arguments = new ArrayList<>();
        for (String word : new StringTokenizer(line.substring("$ ./factwatch ".length()))
                .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher())
                .getTokenList()) {
            if (word.endsWith(".conf")) {
                arguments.addAll(List.of(folder.resolve(word).toString(), "--now", TODAY + "T05:00:00Z"));
            } else if (word.endsWith(".sql")) {
                Path script = Files.writeString(folder.resolve("script.sql"), here(Files.readString(Path.of(word))));
                arguments.add(script.toString());
            } else {
                arguments.add(here(word));
            }
        }
        return arguments.toArray(String[]::new);
    }

    /** The text of each block of the one message that Slack got. */
    private String message(Receiver slack) throws IOException {
        List<String> posts = slack.take();
        assertThat(posts).hasSize(1);
        return asOnThePage(new ObjectMapper()
                .readTree(posts.getFirst())
                .path("blocks")
                .valueStream()
                .flatMap(block -> block.has("text")
                        ? Stream.of(block.get("text"))
                        : block.path("elements").valueStream())
                .map(text -> text.path("text").asText() + "\n")
                .collect(joining()));
    }

    private String here(String text) {
        return text.replace("/tmp/shop", folder + "/shop").replace("current_date()", "DATE'" + TODAY + "'");
    }

    /** The pages show a checkout in /opt/factwatch. */
    private String asOnThePage(String output) {
        return output.replace(folder + "/shop", "/tmp/shop")
                .replace(folder.toString(), "/opt/factwatch")
                .replaceAll("(?m)^( *)factwatch ", "$1/opt/factwatch/factwatch ");
    }

    /** Delta stamps a commit with the real time. */
    private static String withoutCommitTimes(String text) {
        return text.replaceAll("(WRITE|SELECT) at [\\d-]+ [\\d:]+ UTC", "$1");
    }
}
