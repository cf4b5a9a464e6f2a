package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.inspect.internal.output.Figures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Does runs as a job array. Task I of N takes every Nth run from the Ith, and writes its results into the shared folder.
 * The array's name comes from the folder's path, which is how a repeated command finds it still in the queue.
 */
final class SlurmExecutor {
    private static final long SLOWEST_POLL_MILLIS = 30_000;
    private static final int TOLERATED_FAILURES = 10;

    /** How long a network file system may take to show a file that another host wrote. */
    private static final int SETTLE_SECONDS = 30;

    private final SweepFolder folder;
    private final Sweep.SlurmOptions options;
    private final SlurmClient slurm;
    private final Sweep.Progress progress;
    private final Path root;
    private final String jobName;

    SlurmExecutor(SweepFolder folder, Sweep.SlurmOptions options, Sweep.Progress progress) throws IOException {
        this.folder = folder;
        this.options = options;
        this.progress = progress;
        slurm = new SlurmClient(options.sbatch());
        root = folder.path().toRealPath();
        jobName = "slurmlab-" + InputStore.digest(root.toString());
    }

    static List<RunId> part(List<RunId> all, int index, int parts) {
        return IntStream.iterate(index, at -> at < all.size(), at -> at + parts)
                .mapToObj(all::get)
                .toList();
    }

    void execute(List<RunId> all) throws IOException, InterruptedException {
        if (slurm.isQueued(jobName)) {
            progress.note("waiting for the job array " + jobName + ", which an earlier command submitted");
            await(all);
        }
        Set<RunId> unfinished = new HashSet<>(folder.clearUnfinished(all));
        if (unfinished.isEmpty()) {
            return;
        }
        int parts = Math.min(all.size(), Math.min(options.mostTasks(), slurm.largestArray()));
        int[] tasks = IntStream.range(0, parts)
                .filter(index -> part(all, index, parts).stream().anyMatch(unfinished::contains))
                .toArray();
        folder.write("slurm/task.sh", script(options.worker(), root, parts));
        String id = slurm.submit(
                List.of(
                        "--job-name=" + jobName,
                        "--array=" + ranges(tasks),
                        "--chdir=" + root.resolve("slurm"),
                        "--output=" + logPattern()),
                root.resolve("slurm/task.sh"));
        progress.note("submitted job array " + id + " of " + Figures.count(tasks.length, "task")
                + "; it goes on if this command is interrupted");
        await(all);
        for (int second = 0; second < SETTLE_SECONDS && finished(all) < all.size(); second++) {
            Thread.sleep(1000);
        }
        for (RunId run : all) {
            if (!folder.hasResult(run)) {
                String log = "slurm/task-" + id + "_" + all.indexOf(run) % parts + ".log";
                folder.save(
                        run,
                        RunResult.failure(
                                "its task ended without a result\n  see "
                                        + folder.path().resolve(log) + ", then repeat the command",
                                true));
            }
        }
    }

    /** Slurm reads % in any part of the path as a pattern, and a backslash as an escape that turns all patterns off. */
    private String logPattern() {
        if (root.toString().contains("\\")) {
            throw new InputException(
                    Location.of(root.toString()),
                    "Slurm cannot write logs under a path with a backslash",
                    "rename the folder");
        }
        return root.toString().replace("%", "%%") + "/slurm/task-%A_%a.log";
    }

    private void await(List<RunId> all) throws IOException, InterruptedException {
        int failures = 0;
        for (long pause = 500; ; pause = Math.min(SLOWEST_POLL_MILLIS, pause * 5 / 4)) {
            int finished = finished(all);
            progress.finished(finished, all.size());
            try {
                if (finished == all.size() || !slurm.isQueued(jobName)) {
                    return;
                }
                failures = 0;
            } catch (InputException e) {
                // A busy controller times out now and then.
                if (++failures > TOLERATED_FAILURES) {
                    throw new InputException(
                            e.problem(), "the array may still be running; repeat the command to collect it");
                }
            }
            Thread.sleep(pause);
        }
    }

    private int finished(List<RunId> all) {
        return (int) all.stream().filter(folder::hasResult).count();
    }

    static String script(List<String> worker, Path folder, int parts) {
        String command = Stream.concat(worker.stream(), Stream.of(folder.toString()))
                .map(SlurmExecutor::quote)
                .collect(Collectors.joining(" "));
        return "#!/bin/sh\nexec " + command + " --task \"$SLURM_ARRAY_TASK_ID\" --tasks " + parts + "\n";
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    /** Writes rising numbers as {@code 0-2,5}. */
    static String ranges(int[] numbers) {
        StringJoiner text = new StringJoiner(",");
        int from = 0;
        for (int i = 0; i < numbers.length; i++) {
            if (i + 1 == numbers.length || numbers[i + 1] != numbers[i] + 1) {
                text.add(from == i ? Integer.toString(numbers[i]) : numbers[from] + "-" + numbers[i]);
                from = i + 1;
            }
        }
        return text.toString();
    }
}
