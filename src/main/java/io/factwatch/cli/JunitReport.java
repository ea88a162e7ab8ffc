package io.factwatch.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.factwatch.check.Status;
import io.factwatch.common.FactwatchException;
import io.factwatch.common.Words;
import io.factwatch.job.RunSummary;
import io.factwatch.store.Explanation;
import io.factwatch.store.Result;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Results as JUnit XML: a suite for each table and a case for each result. It is red exactly when the exit code is not 0. */
final class JunitReport {
    private static final String OWN_SUITE = "factwatch";

    /** Controls, halves of surrogate pairs and the two non-characters, which XML cannot hold even when escaped. */
    private static final Pattern NOT_XML = Pattern.compile("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}&&[^\\n\\t]]");

    private enum Outcome {
        PASSED,
        FAILURE,
        ERROR,
        SKIPPED
    }

    private record Case(String suite, String name, Outcome outcome, String type, String message, String text) {}

    private final XMLStreamWriter xml;

    private JunitReport(XMLStreamWriter xml) {
        this.xml = xml;
    }

    static String of(RunSummary summary) {
        List<Case> cases = new ArrayList<>();
        summary.results().forEach(result -> cases.add(caseOf(result, outcome(result, summary), "")));
        summary.stillOpen().forEach(result -> cases.add(caseOf(result, Outcome.PASSED, "From an earlier run: ")));
        summary.problems()
                .forEach(problem -> cases.add(new Case(OWN_SUITE, "job", Outcome.ERROR, "error", problem, problem)));
        summary.unsent().forEach(cause -> cases.add(new Case(OWN_SUITE, "webhook", Outcome.SKIPPED, "", cause, cause)));
        StringWriter text = new StringWriter();
        try {
            new JunitReport(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text)).write(cases);
        } catch (XMLStreamException e) {
            throw new FactwatchException("Cannot write the results as XML.", e);
        }
        return text.toString();
    }

    private static Outcome outcome(Result result, RunSummary summary) {
        return switch (result.status()) {
            case PASS -> Outcome.PASSED;
            case FAIL -> summary.isFailedBy(result) ? Outcome.FAILURE : Outcome.PASSED;
            case ERROR -> Outcome.ERROR;
            case NO_DATA, NOT_ENOUGH_HISTORY -> Outcome.SKIPPED;
        };
    }

    private static Case caseOf(Result result, Outcome outcome, String opening) {
        String name = Stream.of(result.checkName(), result.columnName(), result.segment(), result.day())
                .filter(Objects::nonNull)
                .map(Object::toString)
                .collect(joining(" "));
        boolean failed = result.status() == Status.FAIL;
        Explanation said = result.isTrouble()
                ? Explanation.of(result)
                : new Explanation(result.message(), null, null, null, null, null);
        String text = (failed ? result.severity() + " " : "")
                + opening
                + said.headline()
                + StoryText.body(said).stream().map(line -> "\n" + line).collect(joining())
                + Terminal.contact(result.owner(), result.runbook())
                        .filter(unused -> result.alerts() || outcome == Outcome.ERROR)
                        .map(contact -> "\n" + contact)
                        .orElse("");
        return new Case(
                result.tableName(),
                name,
                outcome,
                failed ? Words.lowerCase(result.severity()) : "error",
                said.headline(),
                text);
    }

    private void write(List<Case> cases) throws XMLStreamException {
        xml.writeStartDocument("UTF-8", "1.0");
        start(0, "testsuites");
        totals(OWN_SUITE, cases);
        for (List<Case> suite : cases.stream()
                .collect(groupingBy(Case::suite, LinkedHashMap::new, toList()))
                .values()) {
            start(1, "testsuite");
            totals(suite.get(0).suite(), suite);
            // Some CI servers keep only one of the cases that share a name.
            Map<String, Integer> uses = new HashMap<>();
            for (Case each : suite) {
                int use = uses.merge(each.name(), 1, Integer::sum);
                write(each, use == 1 ? each.name() : each.name() + " (" + use + ")");
            }
            end(1);
        }
        end(0);
        xml.close();
    }

    private void write(Case each, String name) throws XMLStreamException {
        start(2, "testcase");
        attribute("classname", each.suite());
        attribute("name", name);
        attribute("time", "0");
        start(3, each.outcome() == Outcome.PASSED ? "system-out" : Words.lowerCase(each.outcome()));
        if (each.outcome() != Outcome.PASSED) {
            attribute("message", each.message());
        }
        if (each.outcome() == Outcome.FAILURE || each.outcome() == Outcome.ERROR) {
            attribute("type", each.type());
        }
        xml.writeCharacters(legal(each.text()));
        xml.writeEndElement();
        end(2);
    }

    private void totals(String name, List<Case> cases) throws XMLStreamException {
        attribute("name", name);
        attribute("tests", String.valueOf(cases.size()));
        attribute("failures", count(cases, Outcome.FAILURE));
        attribute("errors", count(cases, Outcome.ERROR));
        attribute("skipped", count(cases, Outcome.SKIPPED));
    }

    private static String count(List<Case> cases, Outcome outcome) {
        return String.valueOf(
                cases.stream().filter(each -> each.outcome() == outcome).count());
    }

    private void start(int depth, String element) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeStartElement(element);
    }

    private void end(int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeEndElement();
    }

    private void attribute(String name, String value) throws XMLStreamException {
        xml.writeAttribute(name, legal(value));
    }

    private static String legal(String text) {
        return NOT_XML.matcher(text).replaceAll("?");
    }
}
