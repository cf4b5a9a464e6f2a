package dev.slurmlab.analysis.sweep;

import com.google.common.primitives.Ints;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.inspect.moment.JobView;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

    /** A pending reason lags behind a change to the job, so one sighting is not enough. */
    private static final int STUCK_POLLS = 4;

    private static final String SCRIPT = "slurm/task.sh";
    private static final String CLUSTER_LINE = "# cluster: ";
    private static final Pattern RECORDED_CLUSTER =
            Pattern.compile("\\A.*\n" + CLUSTER_LINE + "(" + SbatchOptions.CLUSTER_NAME + ")\n");

    /** Lets time pass between two looks at the queue. */
    interface Sleeper {
        void sleep(long millis) throws InterruptedException;
    }

    private final SweepFolder folder;
    private final Sweep.SlurmOptions options;
    private final SbatchOptions sbatch;
    private final Sweep.Progress progress;
    private final Sleeper sleeper;
    private final Path root;
    private final String jobName;
    private final Set<String> reasonsTold = new HashSet<>();

    SlurmExecutor(
            SweepFolder folder,
            Sweep.SlurmOptions options,
            Sweep.Progress progress,
            Map<String, String> environment,
            Sleeper sleeper)
            throws IOException {
        this.folder = folder;
        this.options = options;
        this.progress = progress;
        this.sleeper = sleeper;
        sbatch = new SbatchOptions(options.sbatch(), environment);
        root = folder.path().toRealPath();
        jobName = "slurmlab-" + InputStore.digest(root.toString());
    }

    static List<RunId> part(List<RunId> all, int index, int parts) {
        return IntStream.iterate(index, at -> at < all.size(), at -> at + parts)
                .mapToObj(all::get)
                .toList();
    }

    void execute(List<RunId> all) throws IOException, InterruptedException {
        sbatch.notes().forEach(progress::note);
        SlurmClient slurm = new SlurmClient(sbatch.environment(), sbatch.cluster());
        awaitEarlierArray(slurm, all);
        Set<RunId> unfinished = new HashSet<>(folder.clearUnfinished(all));
        if (unfinished.isEmpty()) {
            return;
        }
        int parts = Math.min(all.size(), Math.min(options.mostTasks(), slurm.largestArray()));
        int[] tasks = IntStream.range(0, parts)
                .filter(index -> part(all, index, parts).stream().anyMatch(unfinished::contains))
                .toArray();
        folder.write(SCRIPT, script(slurm.cluster(), parts));
        SlurmClient.Submitted job = slurm.submit(
                List.of(
                        "--job-name=" + jobName,
                        "--array=" + ranges(tasks) + sbatch.throttle(),
                        "--chdir=" + root.resolve("slurm"),
                        "--output=" + logPattern()),
                sbatch.words(),
                root.resolve(SCRIPT));
        if (!job.cluster().equals(slurm.cluster())) {
            folder.write(SCRIPT, script(job.cluster(), parts));
        }
        job.remarks().lines().forEach(progress::note);
        progress.note("submitted job array " + job.id() + " of " + Figures.count(tasks.length, "task")
                + (sbatch.throttle().isEmpty() ? "" : ", " + sbatch.throttle().substring(1) + " at a time")
                + onCluster(job.cluster()) + "; it goes on if this command is interrupted");
        await(slurm.on(job.cluster()), all);
        for (int second = 0; second < SETTLE_SECONDS && finished(all) < all.size(); second++) {
            sleeper.sleep(1000);
        }
        for (RunId run : all) {
            if (!folder.hasResult(run)) {
                String log = "slurm/task-" + job.id() + "_" + all.indexOf(run) % parts + ".log";
                folder.save(
                        run,
                        RunResult.failure(
                                "its task ended without a result\n  see "
                                        + folder.path().resolve(log) + ", then repeat the command",
                                true));
            }
        }
    }

    /** The earlier command may have had another cluster in its options or environment; its script says which. */
    private void awaitEarlierArray(SlurmClient slurm, List<RunId> all) throws IOException, InterruptedException {
        SlurmClient earlier = slurm;
        if (Files.isRegularFile(root.resolve(SCRIPT))) {
            Matcher recorded = RECORDED_CLUSTER.matcher(
                    new String(Files.readAllBytes(root.resolve(SCRIPT)), StandardCharsets.UTF_8));
            earlier = slurm.on(recorded.find() ? recorded.group(1) : "");
        }
        List<QueuedTasks> queued;
        try {
            queued = earlier.queued(jobName);
        } catch (InputException e) {
            if (earlier.cluster().equals(slurm.cluster())) {
                throw e;
            }
            throw new InputException(
                    "cannot tell whether the earlier job array" + onCluster(earlier.cluster()) + " has ended: "
                            + e.problem(),
                    "repeat the command later, or delete " + folder.path().resolve(SCRIPT) + " if the array is gone");
        }
        if (!queued.isEmpty()) {
            progress.note("waiting for job array " + queued.get(0).array() + onCluster(earlier.cluster())
                    + ", which an earlier command submitted; it keeps the options that it had then");
            await(earlier, all);
        }
    }

    private static String onCluster(String cluster) {
        return cluster.isEmpty() ? "" : " on cluster " + cluster;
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

    private void await(SlurmClient slurm, List<RunId> all) throws IOException, InterruptedException {
        int failures = 0;
        int stuckPolls = 0;
        for (long pause = 500; ; pause = Math.min(SLOWEST_POLL_MILLIS, pause * 5 / 4)) {
            int finished = finished(all);
            progress.finished(finished, all.size());
            if (finished == all.size()) {
                return;
            }
            List<QueuedTasks> queued;
            try {
                queued = slurm.queued(jobName);
                failures = 0;
            } catch (InputException e) {
                // A busy controller times out now and then.
                if (++failures > TOLERATED_FAILURES) {
                    throw new InputException(
                            e.problem(), "the array may still be running; repeat the command to collect it");
                }
                sleeper.sleep(pause);
                continue;
            }
            if (queued.isEmpty()) {
                return;
            }
            stuckPolls = areStuck(queued, slurm) ? stuckPolls + 1 : 0;
            if (stuckPolls == STUCK_POLLS) {
                throw stuck(queued, slurm.cluster(), finished + " of " + all.size());
            } else if (stuckPolls == 0) {
                tellReasons(queued, slurm.cluster());
            }
            sleeper.sleep(pause);
        }
    }

    private static boolean areStuck(List<QueuedTasks> queued, SlurmClient slurm)
            throws IOException, InterruptedException {
        try {
            for (QueuedTasks tasks : queued) {
                if (!tasks.isStuck()
                        && !(tasks.mayBeStuck()
                                && tasks.reason().equals("PartitionTimeLimit")
                                && slurm.outlastsEveryPartition(tasks))) {
                    return false;
                }
            }
            return true;
        } catch (InputException e) {
            // Without proof the wait goes on, and the user hears the reason.
            return false;
        }
    }

    /** A limit or an outage may pass or may not, which only the user can judge. */
    private void tellReasons(List<QueuedTasks> queued, String cluster) {
        for (QueuedTasks tasks : queued) {
            if (tasks.waits() && !tasks.isInLine() && reasonsTold.add(tasks.why())) {
                progress.note("tasks of job array " + tasks.array() + " are waiting: " + tasks.why()
                        + (tasks.mayBeStuck()
                                ? "\n  if that holds in all their partitions, " + tasks.remedy(cluster)
                                : ""));
            }
        }
    }

    /** The tasks stay in the queue: whether to release or cancel them is for the user to say. */
    private static InputException stuck(List<QueuedTasks> queued, String cluster, String done) {
        return new InputException(
                "the remaining tasks of job array " + queued.get(0).array() + onCluster(cluster) + " cannot start: "
                        + queued.stream().map(QueuedTasks::why).distinct().collect(Collectors.joining(", "))
                        + "; " + done + " runs are done and kept",
                queued.stream().map(tasks -> tasks.remedy(cluster)).distinct().collect(Collectors.joining("\n  ")));
    }

    private int finished(List<RunId> all) {
        return (int) all.stream().filter(folder::hasResult).count();
    }

    private String script(String cluster, int parts) {
        StringJoiner lines = new StringJoiner("\n", "#!/bin/sh\n", "\n");
        if (!cluster.isEmpty()) {
            lines.add(CLUSTER_LINE + cluster);
        }
        // Java reads paths by the locale, which --export may keep from the tasks.
        Stream.of("LC_ALL", "LC_CTYPE", "LANG")
                .map(name -> sbatch.environment().getOrDefault(name, ""))
                .filter(locale -> !locale.isEmpty())
                .findFirst()
                .ifPresent(locale -> lines.add("export LC_ALL=" + Harmless.word(locale)));
        String command = Stream.concat(options.worker().stream(), Stream.of(root.toString()))
                .map(Harmless::word)
                .collect(Collectors.joining(" "));
        return lines.add("exec " + command + " --task \"$SLURM_ARRAY_TASK_ID\" --tasks " + parts)
                .toString();
    }

    /** Writes rising numbers as {@code 0-2,5}. */
    static String ranges(int[] numbers) {
        return JobView.compress(Ints.asList(numbers));
    }
}
