package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real logs reach what small generated cases miss: the window's edge, long queues and masks of many words. */
class ShortcutsTest {
    @ParameterizedTest
    @CsvSource({
        "benchmarks/curie, data/swf/CEA-Curie-2011-2.1-cln.swf.gz, 15000, 22.05",
        "benchmarks/curie, data/swf/CEA-Curie-2011-2.1-cln.swf.gz, 15000, 26.05",
        "benchmarks/kth, data/swf/KTH-SP2-1996-2.1-cln.swf.gz, 1500, 22.05",
        "data/ub-hpc, data/ub-hpc/job_traces/workload_5k.events, 1500, 22.05",
        "data/ub-hpc, data/ub-hpc/job_traces/workload_5k.events, 1500, 26.05"
    })
    void theFastPathGivesTheExhaustiveSchedule(String config, String log, int jobs, String release) {
        SlurmFiles files = SlurmFiles.of(Cli.shared(config))
                .workload(Cli.shared(log))
                .set(List.of("SlurmVersion=" + release))
                .warnings(Warnings.IGNORE);
        Workload first;
        try (Stream<WorkloadEvent> events = files.findWorkload().orElseThrow().events()) {
            first = Workload.of(events.limit(jobs).toList());
        }

        List<JobRecord> fast = schedule(files.site(), first, false);
        List<JobRecord> exhaustive = schedule(files.site(), first, true);

        assertThat(List.of(fast.size(), exhaustive.size())).containsOnly(jobs);
        assertThat(fast.stream().mapToLong(JobRecord::waitSeconds).max().orElse(0))
                .as("longest wait")
                .isGreaterThan(600);
        for (int i = 0; i < jobs; i++) {
            assertThat(fast.get(i)).isEqualTo(exhaustive.get(i));
        }
    }

    private static List<JobRecord> schedule(Site site, Workload workload, boolean exhaustive) {
        List<JobRecord> records = new ArrayList<>();
        Simulation.of(site, workload)
                .exhaustive(exhaustive)
                .warnings(Warnings.IGNORE)
                .listener(new RunListener() {
                    @Override
                    public void recorded(JobRecord record) {
                        records.add(record);
                    }
                })
                .run();
        return records;
    }
}
