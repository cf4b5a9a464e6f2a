package dev.slurmlab.cli;

import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.replay.ExportScript;
import dev.slurmlab.store.output.Output;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Write a read-only script that exports a cluster's configuration, accounts and job history.",
        footer = "%nRun the script on the cluster, copy back the folder that it makes, and then: slurmlab check FOLDER")
final class InitCommand extends Subcommand {

    @Option(names = "--out", paramLabel = "FILE", description = "Where to write the script. Default: standard output.")
    @Nullable
    Path file;

    @Option(names = "--force", description = "Replace FILE if it exists.")
    boolean force;

    @Option(
            names = "--days",
            paramLabel = "N",
            description = "How much history to export. Default: 30, or 14 for a snapshot.")
    @Nullable
    Integer wantedDays;

    @Option(
            names = "--snapshot",
            description = "Also list the queue, as slurmlab snapshot does, for a cluster with no Java.")
    boolean snapshot;

    @Option(
            names = {"--anonymize", "--anonymise"},
            description =
                    "Replace the names of users, groups and accounts, and leave out job names and other free text.")
    boolean anonymize;

    @Override
    void execute() {
        int days = ExportScript.checkDays(
                wantedDays != null ? wantedDays : snapshot ? ExportScript.SNAPSHOT_DAYS : ExportScript.DAYS);
        if (snapshot && anonymize) {
            throw new InputException(
                    "a snapshot answers for jobs and users by name, so it cannot be anonymous",
                    "leave out --anonymize or --snapshot");
        }
        String script = snapshot ? ExportScript.snapshot(days) : ExportScript.text(days, anonymize);
        if (file == null) {
            out().print(script);
            return;
        }
        new Output(force, Set::of).write(file, out -> out.write(script));
        err().println("Wrote " + file + ". On the cluster, run: sh " + file.getFileName());
    }
}
