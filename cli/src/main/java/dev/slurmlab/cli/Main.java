package dev.slurmlab.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.helpers.NOP_FallbackServiceProvider;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The entry point: picks the subcommand, and turns failures into messages and exit codes. */
@Command(
        name = "slurmlab",
        description = "Simulates Slurm from a site's own slurm.conf, accounts and job history.",
        footer = "%nTry: slurmlab run examples/micro%nEach command has its own --help.")
public final class Main {
    private static final int BAD_INPUT = 2;
    private static final int OUR_FAULT = 1;

    /** By what a person is doing, as the help text lists them. Naming a class here neither initialises it nor describes it to picocli. */
    private static final Map<String, List<Class<? extends Subcommand>>> GROUPS = ImmutableMap.of(
            "Bring a site in",
                    List.of(
                            InitCommand.class,
                            SnapshotCommand.class,
                            CheckCommand.class,
                            ImportCommand.class,
                            ValidateCommand.class,
                            FitCommand.class,
                            CalibrateCommand.class,
                            GenerateCommand.class,
                            ConvertCommand.class),
            "Ask what if",
                    List.of(
                            ServeCommand.class,
                            RunCommand.class,
                            SweepCommand.class,
                            OptimizeCommand.class,
                            PatchCommand.class,
                            CompareCommand.class),
            "Question a run",
                    List.of(
                            ReportCommand.class,
                            ExplainCommand.class,
                            PredictCommand.class,
                            AdviseCommand.class,
                            SacctCommand.class,
                            TimelineCommand.class,
                            SreportCommand.class,
                            SqueueCommand.class,
                            SinfoCommand.class,
                            SprioCommand.class,
                            SshareCommand.class,
                            SdiagCommand.class,
                            ScontrolCommand.class),
            "Extend", List.of(PluginsCommand.class, FairnessCommand.class, CompletionCommand.class));

    private static final List<Class<? extends Subcommand>> COMMANDS =
            GROUPS.values().stream().flatMap(List::stream).toList();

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
        configureLibraries();

        PrintWriter out = writer(new ResultStream(new FileOutputStream(FileDescriptor.out)), false);
        System.exit(execute(out, writer(new FileOutputStream(FileDescriptor.err), true), args));
    }

    static void configureLibraries() {
        // Otherwise picocli searches every jar for Groovy, and loads the classes of options that no command has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        if (System.getProperty("slurmlab.log") == null) {
            // Users get warnings and failures in words, and need not wait for Logback to start.
            System.setProperty("slf4j.provider", NOP_FallbackServiceProvider.class.getName());
        }
        System.setProperty("slf4j.internal.verbosity", "WARN");
    }

    /** Runs one command line and returns its exit code. */
    static int execute(PrintWriter out, PrintWriter err, String... args) {
        return execute(out, err, List.of(), args);
    }

    /** The same, with plugins beside those of jars. */
    static int execute(PrintWriter out, PrintWriter err, List<Plugin> plugins, String... args) {
        int exit = 0;
        Terminal terminal = Terminal.open(out, err);
        try (terminal) {
            exit = dispatch(terminal, plugins, withHelpSpeltOut(args));
            out.flush();
            return exit;
        } catch (ResultStream.Failure e) {
            return Math.max(exit, explain(e, terminal.err));
        } finally {
            err.flush();
        }
    }

    /** No words, {@code help} and {@code help COMMAND} all ask for {@code --help}. */
    private static String[] withHelpSpeltOut(String[] args) {
        if (args.length > 0 && !args[0].equals("help")) {
            return args;
        }
        return args.length > 1 ? new String[] {args[1], "--help"} : new String[] {"--help"};
    }

    private static int dispatch(Terminal terminal, List<Plugin> plugins, String[] args) {
        PrintWriter err = terminal.err;
        List<Class<? extends Subcommand>> named = COMMANDS.stream()
                .filter(type -> type.getSimpleName().equalsIgnoreCase(args[0] + "Command"))
                .toList();
        CommandLine line = commandLine(named.isEmpty() ? COMMANDS : named);
        // Colours are control codes too.
        line.setOut(terminal.out)
                .setErr(err)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
        for (CommandLine command : line.getSubcommands().values()) {
            command.<Subcommand>getCommand().terminal = terminal;
            offerShortHelp(command);
            for (Object mixin : command.getMixins().values()) {
                if (mixin instanceof PluginOptions options) {
                    options.brought = plugins;
                }
            }
        }

        line.getHelpSectionMap().remove(CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING);
        Handler handler = new Handler(err);
        line.getHelpSectionMap().put(CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST, handler);
        line.setExecutionStrategy(handler).setExecutionExceptionHandler(handler).setParameterExceptionHandler(handler);
        try {
            return line.execute(args);
        } catch (OutOfMemoryError e) {
            err.println("slurmlab ran out of memory\n  give it more, for example with JAVA_OPTS=-Xmx8g");
            return OUR_FAULT;
        } catch (Error e) {
            return explain(e, err);
        }
    }

    private static String commandList(CommandLine.Help help) {
        StringBuilder text = new StringBuilder();
        GROUPS.forEach((task, types) -> text.append(help.createHeading("%n" + task + ":%n"))
                .append(help.commandList(Maps.filterValues(
                        help.subcommands(),
                        one -> types.contains(one.commandSpec().userObject().getClass())))));
        return text.toString();
    }

    // squeue, sinfo and sprio keep -h for --noheader.
    private static void offerShortHelp(CommandLine command) {
        if (command.getCommandSpec().findOption('h') == null) {
            command.getCommandSpec()
                    .addOption(OptionSpec.builder("-h")
                            .usageHelp(true)
                            .hidden(true)
                            .build());
        }
    }

    /** A class, because lambdas for picocli's interfaces cannot be archived and are slow to make. */
    private static final class Handler
            implements CommandLine.IExecutionStrategy,
                    CommandLine.IExecutionExceptionHandler,
                    CommandLine.IParameterExceptionHandler,
                    CommandLine.IHelpSectionRenderer {
        private final PrintWriter err;

        Handler(PrintWriter err) {
            this.err = err;
        }

        @Override
        public String render(CommandLine.Help help) {
            return commandList(help);
        }

        // picocli prints help outside its exception handler, and would answer a closed pipe with a stack trace.
        @Override
        public int execute(CommandLine.ParseResult parsed) {
            try {
                return new CommandLine.RunLast().execute(parsed);
            } catch (ResultStream.Failure e) {
                return explain(e, err);
            }
        }

        @Override
        public int handleExecutionException(Exception failure, CommandLine command, CommandLine.ParseResult parsed) {
            return explain(failure, err);
        }

        @Override
        public int handleParseException(CommandLine.ParameterException failure, String[] args) {
            UsageMistakes.explain(failure, err);
            return BAD_INPUT;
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
        if (cause instanceof ResultStream.Failure output) {
            if (output.readerLeft) {
                return 0;
            }
            err.println(output.getMessage() + "\n  check the free space where it goes");
            return BAD_INPUT;
        }
        if (cause instanceof IOException fault) {
            err.println(FileFaults.describe(fault));
            err.println("  check the path, its permissions and the free space");
            return BAD_INPUT;
        }
        err.println("slurmlab failed through a fault of its own; please report this:");
        failure.printStackTrace(err);
        return OUR_FAULT;
    }

    private static PrintWriter writer(OutputStream stream, boolean flushLines) {
        Writer text = new OutputStreamWriter(stream, StandardCharsets.UTF_8);
        return new PrintWriter(new BufferedWriter(text, 1 << 16), flushLines);
    }
}
