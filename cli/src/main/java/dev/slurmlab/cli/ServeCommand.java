package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.web.CommandRunner;
import dev.slurmlab.web.Server;
import dev.slurmlab.web.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = "Ask what if, and explore runs, in a browser.",
        footer = "%nOpen the address that it prints. From a login node: ssh -L PORT:127.0.0.1:PORT NODE",
        sortOptions = false)
final class ServeCommand extends Subcommand {
    private static final int LAST_PORT = 65_535;

    @Parameters(
            arity = "0..1",
            paramLabel = "CONFIG",
            converter = Bundled.class,
            defaultValue = "examples/micro",
            description = "The site. Default: the bundled example.")
    Path config = Path.of("");

    @Option(
            names = "--workload",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "The jobs. Default: those beside CONFIG.")
    @Nullable
    Path workload;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A change that holds for today and every variant, as for sweep. May be repeated.")
    List<String> overrides = new ArrayList<>();

    @Option(
            names = "--accounts",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "A file of accounts to add to those beside CONFIG. May be repeated.")
    List<Path> accountFiles = new ArrayList<>();

    @Option(
            names = "--workspace",
            paramLabel = "DIR",
            description = "Where variants and runs are kept. Default: ${DEFAULT-VALUE}.")
    Path workspace = Path.of("slurmlab-workspace");

    @Option(names = "--port", paramLabel = "N", description = "Default: 0, which takes a free one.")
    int port;

    @Option(
            names = "--host",
            paramLabel = "NAME",
            description = "Where to listen. Default: ${DEFAULT-VALUE}, for this machine alone.")
    String host = "127.0.0.1";

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            description = "A further name by which browsers reach it, such as a proxy's. May be repeated.")
    List<String> otherHosts = new ArrayList<>();

    @Option(
            names = "--base-path",
            paramLabel = "PATH",
            description = "What a proxy, such as Open OnDemand, puts before every path.")
    String basePath = "";

    @Option(names = "--plugin-dir", paramLabel = "DIR", description = "A folder of plugin jars. May be repeated.")
    List<Path> pluginFolders = new ArrayList<>();

    @Override
    void execute() throws IOException {
        require(
                port >= 0 && port <= LAST_PORT,
                "--port " + port + " is out of range",
                "give a number from 0 to " + LAST_PORT);
        String prefix = CharMatcher.is('/').trimFrom(basePath);
        require(prefix.matches("[\\w./~-]*"), "--base-path is not a plain path", "write it like /node/login1/8080");
        List<String> settings = new ArrayList<>(overrides);
        Variant.takeFrom(settings);
        SiteInputs inputs = new SiteInputs(config, ReadOptions.of(zone(), Warnings.IGNORE))
                .set(settings)
                .accounts(accountFiles)
                .workload(Optional.ofNullable(workload));
        Subject subject = new Subject(
                inputs.described(),
                Streams.concat(
                                Stream.of(whole(config).toString()),
                                Stream.ofNullable(workload).map(file -> "--workload=" + whole(file)),
                                accountFiles.stream().map(file -> "--accounts=" + whole(file)),
                                overrides.stream().map("--set="::concat))
                        .toList(),
                pluginFolders.stream()
                        .map(folder -> "--plugin-dir=" + whole(folder))
                        .toList(),
                inputs.workloadFile(warnings())
                        .filter(any -> inputs.hasHistory())
                        .map(Subcommand::whole));
        // Neither this command nor those that it calls have any progress to draw.
        requireNonNull(terminal).close();
        System.clearProperty("slurmlab.terminal");
        try (Server server = new Server(
                new Server.Address(host, port, otherHosts, prefix.isEmpty() ? "" : "/" + prefix),
                subject,
                workspace,
                ServeCommand::reply)) {
            out().println(server.url());
            out().flush();
            err().println("Whoever has this address can read the site's jobs. Ctrl-C stops the server.");
            err().flush();
            Thread.currentThread().join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static CommandRunner.Reply reply(List<String> words) {
        Embedded.Result result = Embedded.execute(words.toArray(String[]::new), new Plugin[0]);
        return new CommandRunner.Reply(result.exit(), result.out(), result.err());
    }
}
