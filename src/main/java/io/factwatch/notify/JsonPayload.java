package io.factwatch.notify;

import io.factwatch.check.Part;
import io.factwatch.common.Words;
import io.factwatch.store.Explanation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** For a program: an object for each notice, with the names of the metrics table's columns. */
final class JsonPayload implements Payload {
    @Override
    public int mostBytes() {
        return 1_000_000;
    }

    @Override
    public int mostItems(Digest digest) {
        return digest.notices().size();
    }

    @Override
    public Object body(Digest digest, int shown) {
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("title", digest.title());
        body.put(
                "events",
                IntStream.range(0, digest.entries().size())
                        .boxed()
                        .flatMap(story ->
                                digest.entries().get(story).notices().stream().map(notice -> event(notice, story + 1)))
                        .limit(shown)
                        .toList());
        body.put("omitted", digest.notices().size() - shown);
        return body;
    }

    private static Map<String, @Nullable Object> event(Notice notice, int story) {
        Failure failure = notice.failure();
        Map<String, @Nullable Object> event = new LinkedHashMap<>();
        event.put("event", Words.lowerCase(notice.event()));
        event.put("level", Words.lowerCase(failure.level()));
        event.put("table_name", failure.table());
        event.put("check_name", failure.check());
        event.put("column_name", failure.column());
        event.put("segment", failure.segment());
        event.put("day", failure.day());
        event.put("opened_at", failure.openedAt());
        event.put("message", failure.message());
        Explanation said = failure.explanation();
        event.put(Part.HEADLINE.key(), said.headline());
        event.put(Part.FACTS.key(), said.facts());
        event.put(Part.CAUSE.key(), said.cause());
        event.put(Part.EFFECT.key(), said.effect());
        event.put(Part.ADVICE.key(), said.advice());
        event.put(Part.NEXT_STEP.key(), said.nextStep());
        event.put("story", story);
        event.put("owner", failure.owner());
        event.put("runbook", failure.runbook());
        return event;
    }
}
