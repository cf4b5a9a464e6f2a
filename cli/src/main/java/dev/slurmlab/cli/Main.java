package dev.slurmlab.cli;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.plugin.PluginException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point: picks the subcommand, and turns failures into messages and exit codes. */
@Command(
        name = "slurmlab",
        description = "Simulates Slurm from a site's own slurm.conf, accounts and job history.",
        footer = "%nTry: slurmlab run examples/micro%nEach command has its own --help.")
public final class Main {
    private static final int BAD_INPUT = 2;
    private static final int OUR_FAULT = 1;

    /** In the order of the help text. Naming a class here neither initialises it nor describes it to picocli. */
    private static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            RunCommand.class,
            CheckCommand.class,
            InitCommand.class,
            SweepCommand.class,
            ReportCommand.class,
            CompareCommand.class,
            GenerateCommand.class,
            ValidateCommand.class,
            CalibrateCommand.class,
            ExplainCommand.class,
            PredictCommand.class,
            AdviseCommand.class,
            ImportCommand.class,
            SacctCommand.class,
            TimelineCommand.class,
            SreportCommand.class,
            SqueueCommand.class,
            SinfoCommand.class,
            SprioCommand.class,
            SshareCommand.class,
            SdiagCommand.class,
            ScontrolCommand.class,
            ConvertCommand.class,
            FairnessCommand.class,
            PluginsCommand.class,
            CompletionCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean showVersion;

    private Main() {}

    public static void main(String[] args) {
        chooseLogging();
        PrintWriter out = writer(java.io.FileDescriptor.out, false);
        System.exit(execute(out, writer(java.io.FileDescriptor.err, true), args));
    }

    static void chooseLogging() {
        System.setProperty("slf4j.provider", LazyLogging.NAME);
        System.setProperty("slf4j.internal.verbosity", "WARN");
    }

    /** Runs one command line and returns its exit code. */
    static int execute(PrintWriter out, PrintWriter err, String... args) {
        List<Class<? extends Subcommand>> named = COMMANDS.stream()
                .filter(type -> args.length > 0 && type.getSimpleName().equalsIgnoreCase(args[0] + "Command"))
                .toList();
        CommandLine line = commandLine(named.isEmpty() ? COMMANDS : named);
        line.setOut(out).setErr(err);
        line.setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, err));
        line.setParameterExceptionHandler((failure, given) -> explainUsage(failure, err));
        try {
            return line.execute(args.length == 0 ? new String[] {"--help"} : args);
        } catch (OutOfMemoryError e) {
            err.println("slurmlab ran out of memory\n  give it more, for example with JAVA_OPTS=-Xmx8g");
            return OUR_FAULT;
        } catch (Error e) {
            return explain(e, err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** The parser for all commands. */
    static CommandLine commandLine() {
        return commandLine(COMMANDS);
    }

    // Describing a command to picocli is slow, so only those that may be needed are loaded.
    private static CommandLine commandLine(List<Class<? extends Subcommand>> commands) {
        CommandLine line = new CommandLine(new Main());
        line.getCommandSpec().version("slurmlab " + version());
        commands.forEach(line::addSubcommand);
        return line.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    }

    static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    private static int explain(Throwable failure, PrintWriter err) {
        Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
        if (cause instanceof InputException || cause instanceof PluginException) {
            err.println(cause.getMessage());
            return BAD_INPUT;
        }
        if (cause instanceof IOException) {
            err.println(cause.getMessage() + " (" + cause.getClass().getSimpleName() + ")");
            err.println("  check the path, its permissions and the free space");
            return BAD_INPUT;
        }
        err.println("slurmlab failed through a fault of its own; please report this:");
        failure.printStackTrace(err);
        return OUR_FAULT;
    }

    private static int explainUsage(CommandLine.ParameterException failure, PrintWriter err) {
        err.println(failure.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(failure, err);
        err.println("  see: " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return BAD_INPUT;
    }

    private static PrintWriter writer(java.io.FileDescriptor stream, boolean flushLines) {
        Writer text = new java.io.OutputStreamWriter(new java.io.FileOutputStream(stream), StandardCharsets.UTF_8);
        return new PrintWriter(new BufferedWriter(text, 1 << 16), flushLines);
    }
}
