package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.api.InputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Slurm's client commands. Arguments go to them as they are, through no shell. */
final class SlurmClient {
    private static final Pattern ARRAY_LIMIT = Pattern.compile("(?:MaxArraySize\\s*=\\s*|max_array_tasks=)(\\d{1,9})");
    private static final Pattern CLUSTER = Pattern.compile("(?:--clusters?=|-M)\\S+");

    private final List<String> sbatchOptions;

    SlurmClient(List<String> sbatchOptions) {
        this.sbatchOptions = sbatchOptions;
    }

    /** The most tasks that one array may have. */
    int largestArray() throws IOException, InterruptedException {
        int limit = ARRAY_LIMIT
                .matcher(query("scontrol", "show", "config"))
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1)))
                .min()
                .orElse(1001);
        if (limit == 0) {
            throw new InputException(
                    "this cluster has job arrays turned off", "run the sweep inside one job, with --executor local");
        }
        return limit;
    }

    /** Submits a script and returns the job's id. The site's options come first, so that they cannot undo ours. */
    String submit(List<String> options, Path script) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("sbatch"));
        command.addAll(sbatchOptions);
        command.addAll(options);
        command.addAll(List.of("--parsable", script.toString()));
        return call(command)
                .strip()
                .lines()
                .reduce("", (earlier, later) -> later)
                .replaceFirst(";.*", "");
    }

    boolean isQueued(String jobName) throws IOException, InterruptedException {
        return query("squeue", "--all", "--noheader", "--format=job:%A", "--name=" + jobName)
                .contains("job:");
    }

    /** Asks the cluster to which sbatch's options send the job. */
    private String query(String program, String... arguments) throws IOException, InterruptedException {
        Stream<String> cluster = sbatchOptions.stream().filter(CLUSTER.asMatchPredicate());
        return call(Stream.of(Stream.of(program), cluster, Stream.of(arguments))
                .flatMap(words -> words)
                .toList());
    }

    private static String call(List<String> command) throws IOException, InterruptedException {
        Path errors = Files.createTempFile("slurmlab", ".err");
        try {
            Process process = start(new ProcessBuilder(command).redirectError(errors.toFile()));
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.waitFor() != 0) {
                throw new InputException(
                        command.get(0) + " failed: "
                                + new String(Files.readAllBytes(errors), StandardCharsets.UTF_8).strip(),
                        "give what the site requires with --sbatch, such as --sbatch=--partition=short, and repeat the command");
            }
            return output;
        } finally {
            Files.deleteIfExists(errors);
        }
    }

    private static Process start(ProcessBuilder builder) {
        // A user's own defaults for squeue could hide the array.
        builder.environment().keySet().removeIf(name -> name.startsWith("SQUEUE_"));
        try {
            return builder.start();
        } catch (IOException e) {
            throw new InputException(
                    String.valueOf(e.getMessage()),
                    "use --executor slurm on a host that has Slurm's commands on its PATH");
        }
    }
}
