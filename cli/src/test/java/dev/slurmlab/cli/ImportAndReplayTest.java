package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.store.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** An import and a replay of the same rows count the same jobs, CPUs and GPUs, however the export spells them. */
class ImportAndReplayTest {
    private static final long ORIGIN = 1_740_988_800;
    private static final String CONFIG = """
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            GresTypes=gpu
            AccountingStorageTRES=gres/gpu
            NodeName=n[1-40] CPUs=8 Gres=gpu:a100:4
            PartitionName=p Nodes=ALL Default=YES
            """;
    private static final List<String> TIMES = List.of("Elapsed", "ElapsedRaw", "Suspended", "Elapsed|Suspended");
    private static final List<String> SIZES =
            List.of("AllocTRES", "ReqTRES", "ReqTRES|AllocTRES", "NCPUS|NNodes|ReqGRES");

    private record Totals(long jobs, long cpuSeconds, long gpuSeconds) {
        Totals plus(long more, long seconds, long cpus, long gpus) {
            return new Totals(jobs + more, cpuSeconds + seconds * cpus, gpuSeconds + seconds * gpus);
        }
    }

    @Property(seed = "14", tries = 40)
    void bothCountWhatTheRowsSay(@ForAll Random random) throws IOException {
        String columns =
                "JobID|User|Submit|Start|End|State|Timelimit|" + pick(TIMES, random) + "|" + pick(SIZES, random);
        StringBuilder export = new StringBuilder(columns + "\n");
        Totals expected = new Totals(0, 0, 0);
        for (int id = 1, rows = 1 + random.nextInt(8); id <= rows; id++) {
            Map<String, Object> row = new HashMap<>();
            expected = addJob(id, row, expected, random);
            export.append(Splitter.on('|')
                            .splitToStream(columns)
                            .map(column -> String.valueOf(row.get(column)))
                            .collect(Collectors.joining("|")))
                    .append('\n');
        }
        Path folder = Files.createTempDirectory("slurmlab");
        try {
            Path config = Files.writeString(folder.resolve("slurm.conf"), CONFIG);
            Path jobs = Files.writeString(folder.resolve("jobs.sacct"), export);
            Cli.ok("import", jobs, "--out", folder.resolve("imported"));
            Cli.ok("run", config, "--workload", jobs, "--out", folder.resolve("replayed"));
            assertThat(totals(folder.resolve("imported")))
                    .as("import of\n%s", export)
                    .isEqualTo(expected);
            assertThat(totals(folder.resolve("replayed")))
                    .as("replay of\n%s", export)
                    .isEqualTo(expected);
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static Totals addJob(int id, Map<String, Object> row, Totals before, Random random) {
        boolean ran = id == 1 || random.nextInt(4) > 0;
        int tasks = ran ? 1 : 1 + random.nextInt(5);
        int nodes = 1 + random.nextInt(3);
        int cpus = nodes * (1 + random.nextInt(8));
        int gpus = nodes * random.nextInt(3);
        long submit = ORIGIN + 10L * id;
        long elapsed = ran ? 600 + random.nextInt(3000) : 0;
        long suspended = ran && random.nextBoolean() ? random.nextInt(900) : 0;
        String gres = gpus == 0
                ? ""
                : pick(List.of(",gres/gpu=#", ",gres/gpu:a100=#", ",gres/gpu:a100=#,gres/gpu=#"), random);
        String tres = "cpu=" + cpus + gres.replace("#", Integer.toString(gpus)) + ",node=" + nodes;
        row.put("JobID", id + (tasks > 1 ? "_[1-" + tasks + "]" : pick(List.of("", "_7"), random)));
        row.put("User", pick(List.of("ann", "bob"), random));
        row.put("Submit", submit);
        row.put("Start", ran ? Long.toString(submit) : "None");
        row.put("End", submit + (ran ? elapsed + suspended : 5));
        row.put("State", ran ? pick(List.of("COMPLETED", "FAILED", "CANCELLED by 5"), random) : "CANCELLED");
        row.put("Timelimit", "02:00:00");
        row.put("Elapsed", Durations.format(elapsed));
        row.put("ElapsedRaw", elapsed);
        row.put("Suspended", Durations.format(suspended));
        row.put("ReqTRES", tres);
        row.put("AllocTRES", tres + pick(List.of("", ",energy=18446744073709551614"), random));
        row.put("NCPUS", cpus);
        row.put("NNodes", nodes);
        row.put("ReqGRES", gpus == 0 ? "" : pick(List.of("gpu:", "gpu:a100:", "PER_NODE:gpu:"), random) + gpus / nodes);
        return before.plus(tasks, elapsed, cpus, gpus);
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Totals totals(Path run) {
        Totals totals = new Totals(0, 0, 0);
        try (RunStore store = RunStore.open(run)) {
            for (JobRecord job : store.jobs().toList()) {
                long seconds = JobRecords.running(job, store.ended()).stream()
                        .mapToLong(TimeSpan::length)
                        .sum();
                totals = totals.plus(
                        job.jobId().count(),
                        seconds,
                        job.allocated().get(Tres.CPU),
                        job.allocated().get(Tres.GPU));
            }
        }
        return totals;
    }
}
