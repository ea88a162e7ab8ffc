package io.factwatch.cli;

import io.factwatch.check.config.ResolvedConfig;
import io.factwatch.common.Errors;
import io.factwatch.common.Launcher;
import io.factwatch.common.Lazy;
import io.factwatch.common.UsageException;
import io.factwatch.common.Words;
import io.factwatch.config.ConfigSource;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command line: parsing, one Spark session, and turning faults into a line and an exit code. */
@Command(
        name = "factwatch",
        description = "Tells you that a Delta fact table is wrong before the business does.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Cli.Version.class,
        sortOptions = false,
        usageHelpAutoWidth = true,
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            ValidateCommand.class,
            BacktestCommand.class,
            RunCommand.class,
            ScanCommand.class,
            AuditCommand.class,
            RowsCommand.class,
            AcceptCommand.class,
            GenerateCommand.class,
            AlertsCommand.class,
            ReportCommand.class,
            IncidentCommand.class,
            SqlCommand.class
        },
        footer =
                "%nExit codes: 0 nothing blocking, 1 a blocking check failed, 2 bad usage or config, 3 something could not be evaluated.")
public final class Cli {
    static final int BAD_USAGE = 2;
    static final int NOT_EVALUATED = 3;

    @Mixin
    private final EngineOptions engine = new EngineOptions();

    private final PrintWriter out;
    private final PrintWriter err;
    private final Lazy<Session> session;
    private String cause = "see the output above";
    private boolean task;

    public Cli(PrintWriter out, PrintWriter err, Function<EngineOptions, Session> sessions) {
        this.out = out;
        this.err = err;
        session = new Lazy<>(() -> sessions.apply(engine));
    }

    /** Runs one command and returns its exit code. */
    public int execute(String... arguments) {
        WithoutXmlErrors.install();
        CommandLine line = new CommandLine(this)
                .setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(
                        LocalDate.class, text -> convert(text, LocalDate::parse, "a date such as 2026-03-09"))
                .registerConverter(
                        Instant.class,
                        text -> convert(
                                text,
                                each -> OffsetDateTime.parse(each.replace(' ', 'T'))
                                        .toInstant(),
                                "a time with its offset, such as 2026-03-10T05:00:00Z"))
                .setParameterExceptionHandler((wrong, unused) -> {
                    int code = fail(BAD_USAGE, String.valueOf(wrong.getMessage()));
                    if (wrong instanceof CommandLine.UnmatchedArgumentException unmatched) {
                        CommandLine.Model.CommandSpec spec =
                                wrong.getCommandLine().getCommandSpec();
                        String hint = Words.suggestion(
                                unmatched.getUnmatched().get(0),
                                unmatched.isUnknownOption()
                                        ? spec.optionsMap().keySet()
                                        : spec.subcommands().keySet());
                        if (!hint.isEmpty()) {
                            err.println(hint.strip());
                        }
                    }
                    err.println(
                            "See: " + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help");
                    return code;
                })
                .setExecutionExceptionHandler((failure, command, unused) -> {
                    int code = failure instanceof UsageException
                            ? fail(BAD_USAGE, String.valueOf(failure.getMessage()))
                            : fail(
                                    NOT_EVALUATED,
                                    LinkFailure.explain(failure).orElseGet(() -> Errors.describe(failure)));
                    if (command.getCommand() instanceof JudgingCommand judging) {
                        judging.showFault(cause);
                    }
                    return code;
                });
        try {
            return line.execute(arguments);
        } catch (OutOfMemoryError | StackOverflowError | LinkageError fatal) {
            return fail(
                    NOT_EVALUATED,
                    LinkFailure.explain(fatal)
                            .orElseGet(() -> "The JVM gave up: "
                                    + fatal.getClass().getSimpleName() + " (" + Errors.describe(fatal) + ")."));
        } finally {
            out.flush();
        }
    }

    private static <T> T convert(String text, Function<String, T> parser, String expected) {
        try {
            return parser.apply(text);
        } catch (DateTimeException e) {
            throw new CommandLine.TypeConversionException("'" + text + "' is not " + expected);
        }
    }

    private int fail(int code, String message) {
        cause = Errors.withoutCredentials(message);
        err.println(cause);
        return code;
    }

    /** Why the last command did not return 0. */
    String cause() {
        return cause;
    }

    void setCause(String why) {
        cause = why;
    }

    /** Marks this as a task on a cluster, whose readers have no shell with the launcher in it. */
    Cli asTask() {
        task = true;
        return this;
    }

    /** How to call this again. A cluster's address or a setting may hold a token, so no line is written with those. */
    @Nullable
    Launcher launcher(String config, String storeSuffix) {
        if (task || !engine.isUsual()) {
            return null;
        }
        return Launcher.of(
                ConfigSource.isAddress(config)
                        ? Errors.withoutCredentials(config)
                        : Path.of(config).toAbsolutePath().normalize().toString(),
                storeSuffix);
    }

    PrintWriter out() {
        return out;
    }

    void progress(String step) {
        err.println(Terminal.plain(step));
    }

    SparkSession spark() {
        return session.get().spark();
    }

    /** The session for a config whose store is used. */
    SparkSession spark(ResolvedConfig resolved) {
        if (session.get().forgetsNames() && !resolved.store().location().isPath()) {
            throw new UsageException("The store " + resolved.store().location()
                    + " is a schema, and embedded Spark has no catalog to keep it in. Write a path with a slash, such as ./"
                    + resolved.store().location() + ", or use --remote.");
        }
        return spark();
    }

    /** Reads the version from the JAR. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Factwatch "
                        + Objects.requireNonNullElse(
                                Cli.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
