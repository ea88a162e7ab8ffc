package io.factwatch.demo;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.common.Launcher;
import io.factwatch.common.Templates;
import io.factwatch.config.ConfigFile;
import io.factwatch.config.MonitorConfig;
import io.factwatch.job.AuditOptions;
import io.factwatch.job.Factwatch;
import io.factwatch.job.RunSummary;
import io.factwatch.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.spark.sql.SparkSession;

/** Nights in the life of the warehouse. */
public final class Demo {
    private static final LocalDate FIRST_NIGHT = LocalDate.of(2026, 3, 7);
    private static final int HISTORY_DAYS = 56;

    /** One night: the day that was loaded, and what really happened. */
    public record Night(LocalDate day, String story) {}

    /** {@code retried} says whether a second attempt at the load follows, which is audited and never written. */
    private record Scene(String story, BiConsumer<Warehouse, LocalDate> load, boolean retried) {
        Scene(String story, BiConsumer<Warehouse, LocalDate> load) {
            this(story, load, false);
        }
    }

    private static final List<Scene> SCENES = List.of(
            new Scene(
                    "the first night; history comes from the tables' own rows.",
                    (warehouse, day) -> warehouse.create(day.minusDays(HISTORY_DAYS), day)),
            new Scene(
                    "an ordinary Sunday, with less than half a weekday's orders.",
                    (warehouse, day) -> warehouse.load(Load.usual(day))),
            new Scene(
                    "the extract dies partway through.",
                    (warehouse, day) -> warehouse.load(Load.usual(day).cutTo(4_920))),
            new Scene(
                    "the queue replays some messages, and the rates feed stops.",
                    (warehouse, day) ->
                            warehouse.load(Load.usual(day).replaying(0.084).withoutRates())),
            new Scene(
                    "the rates feed is back, but one exchange rate is missing.",
                    (warehouse, day) -> warehouse.load(Load.usual(day).withoutRateFor("SE"))),
            new Scene(
                    "one of the feed's eight shards sends nothing.",
                    (warehouse, day) -> warehouse.load(Load.usual(day).withoutShard(5))),
            new Scene(
                    "the tills of one country send their amounts in cents.",
                    (warehouse, day) -> warehouse.load(Load.usual(day).inCentsFor("NL"))),
            new Scene("all is well again.", (warehouse, day) -> warehouse.load(Load.usual(day)), true),
            new Scene(
                    "a bad merge repeats some orders and drops others, a store gets two current rows, and a column is retyped.",
                    (warehouse, day) -> warehouse.loadAndBreak(Load.usual(day))));

    private final SparkSession spark;
    private final Path folder;

    public Demo(SparkSession spark, Path folder) {
        this.spark = spark;
        this.folder = folder;
    }

    public Path config() {
        return folder.resolve("factwatch.conf");
    }

    /** Loads and judges each night in turn, up to {@code mostNights}. */
    public List<RunSummary> play(int mostNights, BiConsumer<Night, RunSummary> audience) throws IOException {
        writeConfig(config(), mostNights);
        Factwatch factwatch = Factwatch.of(spark, config()).withLauncher(Launcher.of(config().toString(), ""));
        Warehouse warehouse = new Warehouse(spark, folder);
        List<RunSummary> summaries = new ArrayList<>();
        for (Scene scene : SCENES.subList(0, Math.min(mostNights, SCENES.size()))) {
            LocalDate day = FIRST_NIGHT.plusDays(summaries.size());
            scene.load.accept(warehouse, day);
            Factwatch morning = factwatch.withClock(Clock.fixed(morningAfter(day), ZoneOffset.UTC));
            summaries.add(morning.run());
            audience.accept(new Night(day, scene.story), summaries.get(summaries.size() - 1));
            if (scene.retried) {
                audience.accept(
                        new Night(
                                day,
                                "a retry is about to append some of those orders again. An audit stops the batch, and nothing is written."),
                        morning.audit("orders", warehouse.stageRetry(day).value(), AuditOptions.append())
                                .summary());
            }
        }
        return summaries;
    }

    /** Its clock stands on the morning after the last night, so that later commands see what the demo saw. */
    static void writeConfig(Path file, int mostNights) throws IOException {
        Instant end = morningAfter(FIRST_NIGHT.plusDays(Math.min(mostNights, SCENES.size()) - 1L));
        Files.writeString(file.resolveSibling(MonitorConfig.DEMO_MARK), "");
        Files.writeString(file, Templates.fill(Demo.class, "factwatch.conf", Map.of("clock", end.toString())));
    }

    /** The report on the morning after that many nights. */
    public String report(int nights) {
        return Report.ofStore(
                spark,
                ResolvedConfig.read(ConfigFile.at(config())),
                morningAfter(FIRST_NIGHT.plusDays(nights - 1L)),
                false);
    }

    private static Instant morningAfter(LocalDate day) {
        return day.plusDays(1).atTime(5, 0).toInstant(ZoneOffset.UTC);
    }
}
