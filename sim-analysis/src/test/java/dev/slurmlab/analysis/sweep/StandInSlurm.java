package dev.slurmlab.analysis.sweep;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Scripts in place of Slurm's clients, alone on the PATH. They record their calls, and answer from files. */
final class StandInSlurm {
    static final List<String> CLIENTS = List.of("sbatch", "squeue", "scontrol");

    private static final String SCRIPT = """
            #!/bin/sh
            PATH=/usr/bin:/bin
            echo "$*" >>"$0.calls"
            env >>"$0.env"
            cat "$0.out"
            cat "$0.err" >&2
            exit "$(cat "$0.status")"
            """;

    private final Path folder;

    StandInSlurm(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        for (String client : CLIENTS) {
            Files.setPosixFilePermissions(
                    Files.writeString(folder.resolve(client), SCRIPT), PosixFilePermissions.fromString("rwx------"));
            answer(client, "");
        }
        answer("sbatch", "7\n");
        answer("scontrol", "MaxArraySize = 1001\n");
    }

    Map<String, String> environment(Map<String, String> variables) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("PATH", folder.toString());
        return environment;
    }

    void answer(String client, String output) {
        answer(client, output, "", 0);
    }

    void answer(String client, String output, String errors, int status) {
        try {
            Files.writeString(folder.resolve(client + ".out"), output);
            Files.writeString(folder.resolve(client + ".err"), errors);
            Files.writeString(folder.resolve(client + ".status"), Integer.toString(status));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The arguments of each call. */
    List<String> calls(String client) {
        return lines(client + ".calls");
    }

    /** Every {@code NAME=value} that a call has seen. */
    List<String> variables(String client) {
        return lines(client + ".env");
    }

    private List<String> lines(String name) {
        try {
            return Files.exists(folder.resolve(name)) ? Files.readAllLines(folder.resolve(name)) : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
