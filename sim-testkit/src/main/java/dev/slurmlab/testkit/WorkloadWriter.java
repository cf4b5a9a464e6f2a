package dev.slurmlab.testkit;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.testkit.Sketch.Item;
import dev.slurmlab.testkit.Vocabulary.Place;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Writes out the jobs and commands of a {@link Sketch} as an events file, and reads it as a user's would be. */
final class WorkloadWriter {
    /** Leaves ids free for the tasks of an array. */
    private static final int LABEL_STEP = 100;

    /** Options of which sbatch takes only one. */
    private static final List<List<String>> RIVALS = List.of(
            List.of("--mem", "--mem-per-cpu", "--mem-per-gpu"),
            List.of("--exclusive", "--oversubscribe"),
            List.of("--cpus-per-task", "--cpus-per-gpu"),
            List.of("--requeue", "--no-requeue"));

    private final Sketch sketch;
    private final Wording wording;
    private final Site site;
    private final List<Association> users;

    WorkloadWriter(Sketch sketch, Wording wording, Site site) {
        this.sketch = sketch;
        this.wording = wording;
        this.site = site;
        List<Association> found = site.accounts().associations().stream()
                .filter(association ->
                        association.isUser() && !association.user().equals("root"))
                .toList();
        users = found.isEmpty()
                ? List.of(Association.ofUser("u1", Association.ROOT).build())
                : found;
    }

    List<WorkloadEvent> events() {
        List<Item> jobs = sketch.jobs().stream()
                .sorted(Comparator.comparing(job -> job.number(0)))
                .toList();
        SortedMap<Integer, String> lines = new TreeMap<>();
        defineRecentJobs(0);
        for (String text : wording.options(new Item(sketch.seed(), List.of(), List.of()), Place.COMMAND)) {
            lines.merge(0, Texts.commandLine(0, text), String::concat);
        }
        for (int i = 0; i < jobs.size(); i++) {
            Item job = jobs.get(i);
            defineRecentJobs(i);
            lines.merge(job.number(0), line(job, LABEL_STEP * (i + 1L)), String::concat);
        }
        for (Item command : sketch.commands()) {
            defineRecentJobs((int) jobs.stream()
                    .filter(job -> job.number(0) <= command.number(0))
                    .count());
            wording.draw(command.seed(), Place.COMMAND)
                    .ifPresent(text ->
                            lines.merge(command.number(0), Texts.commandLine(command.number(0), text), String::concat));
        }
        return Texts.events(String.join("", lines.values()));
    }

    /** Makes {@code @job} one of the few jobs submitted last, so that commands often meet the same one. */
    private void defineRecentJobs(int submitted) {
        wording.define(
                "job",
                IntStream.rangeClosed(Math.max(1, submitted - 3), Math.max(1, submitted))
                        .mapToObj(number -> Integer.toString(LABEL_STEP * number))
                        .toList());
    }

    /** The vocabulary marks srun's jobs with a word, and joins every option to its value. */
    private String line(Item job, long label) {
        String options = options(job).replaceAll(" (-[a-z][a-z-]+)=", " $1 ");
        String line = Texts.jobLine(job.number(0), label, job.number(1), options.replace(" srun", ""));
        boolean interactive = options.contains(" srun") && !options.contains("--array");
        return interactive ? line.replace("submit_batch_job", "srun") : line;
    }

    private String options(Item job) {
        Association owner = users.get(job.number(4) % users.size());
        long cpus = site.cluster().total().get(Tres.CPU);
        List<String> options = new ArrayList<>(List.of(
                "--uid=" + owner.user(),
                "--account=" + owner.account(),
                "--time=" + ((job.number(1) + 59) / 60 + job.number(2)),
                "--ntasks=" + Math.min(cpus, job.number(3))));
        options.addAll(wording.options(job, Place.JOB));
        Map<String, String> words = Wording.byKey(options);
        for (List<String> rivals : RIVALS) {
            rivals.stream().filter(words::containsKey).skip(1).toList().forEach(words::remove);
        }
        boolean heterogeneous = job.seed() % 4 == 0 && !words.containsKey("--array");
        String component = wording.draw(job.seed(), Place.COMPONENT)
                .filter(text -> heterogeneous)
                .map(text -> " : " + text)
                .orElse("");
        return String.join(" ", words.values()) + component;
    }
}
