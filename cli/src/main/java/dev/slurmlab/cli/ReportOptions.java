package dev.slurmlab.cli;

import com.google.common.io.Closer;
import dev.slurmlab.analysis.report.Report;
import dev.slurmlab.analysis.report.RunProfile;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.query.Database;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code report} and {@code compare} share: reading stored runs, and the forms of the result. */
final class ReportOptions {
    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Mixin
    FocusOptions focus = new FocusOptions();

    @Option(names = "--out", paramLabel = "FILE", description = "Write the HTML page to this file.")
    @Nullable
    Path file;

    @Option(names = "--force", description = "Replace FILE even if it is not a page of slurmlab's.")
    boolean force;

    @Option(names = "--json", description = "Print the figures as JSON.")
    boolean json;

    @Option(names = "--csv", description = "Print a table as CSV.")
    boolean csv;

    @Option(
            names = "--table",
            paramLabel = "NAME",
            description = "The table for --csv: groups (the default), timeline, accounts or jobs.")
    Report.@Nullable Table table;

    @Option(names = "--no-replay", description = "Leave out backfill's depth, which takes a replay of each run.")
    boolean noReplay;

    /** Whether standard output is taken by JSON or CSV. */
    boolean printsData() {
        return json || printsCsv();
    }

    /** Writes the page, if there is a file for it, and prints the data that was asked for, or else {@code text}. */
    void produce(List<Path> folders, @Nullable Path page, Subcommand command, Consumer<Report> text)
            throws IOException {
        Subcommand.require(
                !(json && printsCsv()), "--json and --csv both print to standard output", "give one of them");
        Set<Path> inputs = folders.stream().map(Database::locate).collect(Collectors.toSet());
        Output output = new Output(force, () -> inputs);
        if (page != null) {
            output.checkPage(page);
        }
        try (Closer stores = Closer.create()) {
            List<RunStore> opened = new ArrayList<>();
            for (Path folder : folders) {
                RunStore store = RunStore.open(folder);
                stores.register(store::close);
                opened.add(store);
            }
            List<RunProfile> runs = new ArrayList<>();
            for (String name : names(folders)) {
                runs.add(new RunProfile(name, opened.get(runs.size()), Subcommand.zone(), opened, focus.groups()));
            }
            if (!noReplay && (page != null || json)) {
                List<Plugin> found = plugins.load(command.warnings());
                runs.forEach(run -> run.sampleBackfill(found, command.warnings()));
            }
            Report report = new Report(runs);
            if (page != null) {
                output.writePage(page, report.page().html());
            }
            print(report, command.out(), text);
        }
    }

    private boolean printsCsv() {
        return csv || table != null;
    }

    private void print(Report report, PrintWriter out, Consumer<Report> text) {
        if (json) {
            report.json().print(out);
        } else if (printsCsv()) {
            report.writeCsv(table == null ? Report.Table.GROUPS : table, out);
        } else {
            text.accept(report);
        }
    }

    /** The folders' own names if those tell them apart, else their paths, else their paths and places. */
    private static List<String> names(List<Path> folders) {
        List<String> names = folders.stream()
                .map(folder -> String.valueOf(Subcommand.whole(folder).getFileName()))
                .toList();
        if (Set.copyOf(names).size() == names.size()) {
            return names;
        }
        boolean distinct = Set.copyOf(folders).size() == folders.size();
        return IntStream.range(0, folders.size())
                .mapToObj(i -> folders.get(i) + (distinct ? "" : " (" + (i + 1) + ")"))
                .toList();
    }
}
