package dev.slurmlab.analysis.sweep;

import com.google.common.base.Splitter;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Slurm's client commands, all aimed at one cluster. Arguments go to them as they are, through no shell.
 *
 * @param environment has the PATH on which they are found
 * @param cluster empty for the local one
 */
record SlurmClient(Map<String, String> environment, String cluster) {
    private static final Pattern ARRAY_LIMIT = Pattern.compile("(?:MaxArraySize\\s*=\\s*|max_array_tasks=)(\\d{1,9})");
    private static final Pattern MAX_TIME = Pattern.compile("\\bMaxTime=(\\d[\\d:-]*)");
    private static final Pattern JOB = Pattern.compile("(?m)^(\\d+)(?:;(" + SbatchOptions.CLUSTER_NAME + "))?$");

    /** A job that sbatch accepted, the cluster that has it, and whatever sbatch had to say. */
    record Submitted(String id, String cluster, String remarks) {}

    private record Answer(String output, String errors) {}

    SlurmClient on(String other) {
        return new SlurmClient(environment, other);
    }

    /** The most tasks that one array may have. */
    int largestArray() throws IOException, InterruptedException {
        int limit = ARRAY_LIMIT
                .matcher(call("scontrol", List.of("show", "config")).output)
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

    /** Submits a script. The user's options come last, so that one that lacks its value cannot swallow one of ours. */
    Submitted submit(List<String> ours, List<String> users, Path script) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(ours);
        arguments.add("--parsable");
        arguments.addAll(users);
        arguments.add(script.toString());
        Answer answer = call("sbatch", arguments);
        MatchResult job = JOB.matcher(answer.output)
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new InputException(
                        ("sbatch gave no job id: " + answer.output + answer.errors).strip(),
                        "repeat the command, which finds the array if there is one"));
        // A site's filter may send the job elsewhere.
        return new Submitted(job.group(1), job.group(2) == null ? cluster : job.group(2), answer.errors);
    }

    /** The user's own jobs of that name. */
    List<QueuedTasks> queued(String jobName) throws IOException, InterruptedException {
        String user = ProcessHandle.current().info().user().orElseGet(() -> System.getProperty("user.name"));
        List<String> arguments =
                List.of("--all", "--noheader", "--format=" + QueuedTasks.FORMAT, "--user=" + user, "--name=" + jobName);
        return call("squeue", arguments)
                .output
                .lines()
                .flatMap(line -> QueuedTasks.parse(line).stream())
                .toList();
    }

    /** Whether the tasks ask for more time than any of their partitions allows. */
    boolean outlastsEveryPartition(QueuedTasks tasks) throws IOException, InterruptedException {
        for (String partition : Splitter.on(',').split(tasks.partitions())) {
            Matcher most = MAX_TIME.matcher(call("scontrol", List.of("--all", "show", "partition", partition)).output);
            if (!most.find() || Durations.parse(tasks.timeLimit()) <= Durations.parse(most.group(1))) {
                return false;
            }
        }
        return true;
    }

    private Answer call(String program, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(find(program)));
        if (!cluster.isEmpty()) {
            command.add("--clusters=" + cluster);
        }
        command.addAll(arguments);
        Path errorFile = Files.createTempFile("slurmlab", ".err");
        try {
            Process process = start(new ProcessBuilder(command).redirectError(errorFile.toFile()));
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            int status = process.waitFor();
            String errors = new String(Files.readAllBytes(errorFile), StandardCharsets.UTF_8).strip();
            if (status != 0) {
                String message = errors.isEmpty() ? output.strip() : errors;
                throw new InputException(program + " failed: " + message, SlurmRefusals.remedy(program, message));
            }
            return new Answer(output, errors);
        } finally {
            Files.deleteIfExists(errorFile);
        }
    }

    private String find(String program) {
        return Splitter.on(File.pathSeparator)
                .splitToStream(environment.getOrDefault("PATH", ""))
                .map(folder -> new File(folder.isEmpty() ? "." : folder, program))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::getAbsolutePath)
                .findFirst()
                .orElseThrow(() -> noClient(program + " was not found"));
    }

    private Process start(ProcessBuilder builder) {
        // Unchanged variables stay as they are, since their bytes need not be valid text.
        Map<String, String> actual = builder.environment();
        actual.keySet().removeIf(name -> !environment.containsKey(name));
        environment.forEach((name, value) -> {
            if (!value.equals(System.getenv(name))) {
                actual.put(name, value);
            }
        });
        try {
            return builder.start();
        } catch (IOException e) {
            throw noClient(String.valueOf(e.getMessage()));
        }
    }

    private static InputException noClient(String problem) {
        return new InputException(problem, "use --executor slurm on a host that has Slurm's commands on its PATH");
    }
}
