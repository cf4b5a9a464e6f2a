package dev.slurmlab.formats.replay;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder with a cluster's files, its recent history and the controller's listing of its jobs. */
public final class Snapshot {
    private static final String LISTING = "scontrol-show-job.txt";

    private Snapshot() {}

    /** Asks the cluster on whose login node this runs. What the script has to say becomes warnings. */
    public static void take(Path folder, int days, Warnings warnings) {
        if (Files.exists(folder)) {
            throw new InputException(
                    Location.of(folder.toString()), "already exists", "name a new folder for each snapshot");
        }
        List<String> said;
        try {
            Process shell = new ProcessBuilder("sh", "-c", ExportScript.snapshot(days), "snapshot", folder.toString())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            shell.getOutputStream().close();
            said = new String(shell.getErrorStream().readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .distinct()
                    .toList();
            shell.onExit().join();
        } catch (IOException e) {
            throw new InputException("sh cannot be run: " + e.getMessage(), "take the snapshot on a login node");
        }
        if (!is(folder)) {
            throw new InputException(
                    "no snapshot was taken: " + String.join("; ", said),
                    "run it where scontrol works, and name a folder that you can make");
        }
        said.forEach(line -> warnings.warn(Location.NONE, line));
    }

    public static boolean is(Path folder) {
        return Files.isRegularFile(folder.resolve(LISTING));
    }

    /** Its files of jobs. The listing of an idle cluster is empty. */
    public static List<Path> exports(Path folder) {
        return Stream.of("workload.sacct", LISTING)
                .map(folder::resolve)
                .filter(file -> file.toFile().length() > 0)
                .toList();
    }
}
