package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.internal.forms.WorkloadForms;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import dev.slurmlab.formats.workload.Workloads;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every workload and export under ../shared/data, against the totals of its README. */
class RealWorkloadsTest {
    private static final String SONAR_FIELDS = "JobID,JobIDRaw,User,Account,State,Start,End,AveCPU,AveDiskRead,"
            + "AveDiskWrite,AveRSS,AveVMSize,ElapsedRaw,ExitCode,Layout,MaxRSS,MaxVMSize,MinCPU,ReqCPUS,ReqMem,ReqNodes,"
            + "Reservation,Submit,Suspended,SystemCPU,TimelimitRaw,UserCPU,NodeList,Partition,AllocTRES,Priority,JobName";
    private static final Pattern LEFT_OUT = Pattern.compile("left out \\(([\\d,]+) row");

    private final List<String> warnings = new ArrayList<>();
    private final ReadOptions options =
            ReadOptions.of(ZoneId.of("America/New_York"), (where, text) -> warnings.add(text));

    @ParameterizedTest
    @CsvSource(textBlock = """
            swf/CEA-Curie-2011-2.1-cln.swf.gz, 312826, 19, 93312
            swf/LLNL-Thunder-2007-1.1-cln.swf.gz, 121039, 2248, 4008
            swf/RICC-2010-2.swf.gz, 447794, 0, 8192
            swf/SDSC-BLUE-2000-4.2-cln.swf.gz, 243306, 10744, 1152
            swf/HPC2N-2002-2.2-cln.swf.gz, 202871, 0, 240
            swf/CTC-SP2-1996-3.1-cln.swf.gz, 77222, 0, 338
            swf/KTH-SP2-1996-2.1-cln.swf.gz, 28476, 1, 100
            """)
    void everyRecordOfALogIsAJobOrCounted(String file, long records, long dropped, int processors) {
        assertThat(workload(file).submissions()).isEqualTo(records - dropped);
        assertThat(leftOut()).isEqualTo(dropped);
        assertThat(WorkloadForms.swfHeader(TextFile.of(data(file)))
                        .orElseThrow()
                        .processors())
                .isEqualTo(processors);
    }

    @Test
    void aLogKeepsItsRealWaits() {
        try (Stream<WorkloadEvent> events =
                workload("swf/KTH-SP2-1996-2.1-cln.swf.gz").events()) {
            assertThat(events.map(Submission.class::cast)
                            .mapToLong(job -> job.recorded().orElseThrow().start() - job.time())
                            .average()
                            .orElseThrow())
                    .isBetween(15_295.0, 15_298.0);
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            ub-micro-v1/test_ref.trace, 500, 0
            ub-micro-v1/dependency_test_ref.trace, 5, 0
            ub-micro-v1/dependency_test_nodep_ref.trace, 5, 0
            ub-micro-v1/features_test_ref.trace, 5, 0
            ub-micro-v1/gres_test_ref.trace, 5, 0
            ub-micro-v1/real_slurm_run/jobs500org.events, 500, 0
            ub-micro-v1/real_slurm_run/slurm_acct.out, 500, 0
            ub-micro-v1/real_slurm_run/jobcomp.log, 500, 0
            ub-micro-v3/workload/jobs500.events, 500, 0
            ub-micro-v3/workload/jobs500_shrinked.events, 500, 0
            ub-micro-v3/workload/jobs500org.events, 500, 0
            ub-micro-v3/workload/jobs500.csv, 500, 0
            ub-micro-v3/workload/jobs500org.csv, 500, 0
            ub-micro-v3/workload/jobs500.swf, 500, 0
            ub-micro-v3/workload/small.csv, 20, 0
            ub-micro-v3/workload/small.events, 20, 0
            ub-micro-v3/workload/small2.events, 6, 0
            ub-hpc/job_traces/workload_week.events, 19579, 0
            ub-hpc/job_traces/workload_5k.events, 5000, 0
            ub-hpc/job_traces/workload_short.events, 20, 0
            ub-hpc/job_traces/test.events, 23, 0
            sacct-exports/cirrus-2024q1/sacct-subset.csv, 11635, 0
            sacct-exports/xdmod/phillips.log.gz, 4285, 0
            sacct-exports/xdmod/pozidriv.log.gz, 11704, 0
            sacct-exports/xdmod/accounting-logs.log, 3, 1
            sacct-exports/xdmod/accounting-logs-with-job-arrays.log, 6, 0
            sacct-exports/xdmod/non-ended-job-state.log, 2, 0
            sacct-exports/xdmod/unknown-job-state.log, 2, 0
            sacct-exports/xdmod/utf8-multibyte-chars.log, 1, 0
            sacct-exports/ub-ccr/sacct_simple.log, 4, 0
            sacct-exports/ub-ccr/sacct_simple_formatted_expected.log, 4, 0
            sacct-exports/ub-ccr/sacct_dump2101.log, 12, 1
            sacct-exports/ub-ccr/sacct_dump2110.log, 1, 0
            sacct-exports/ub-ccr/sacct_submitline_multiline.log, 2, 0
            sacct-exports/meta-gcm/sacct-multiple-multiline.txt, 2, 0
            sacct-exports/meta-gcm/sacct-output-invalid-utf8.txt, 2, 0
            sacct-exports/aalto-slurm2sql/test-data1.csv, 2, 0
            sacct-exports/aalto-slurm2sql/test-data2.csv, 2, 0
            sacct-exports/nrel-eagle/sample_eagle_data.csv, 1000, 0
            sacct-exports/json/slurm_21_8_8.json, 1, 0
            sacct-exports/json/slurm_22_5_9.json, 1, 0
            sacct-exports/json/slurm_23_2_6.json, 1, 0
            sacct-exports/json/slurm_23_11_5.json, 1, 0
            sacct-exports/json/slurm_25_11_job-gpus-completed.json, 1, 0
            sacct-exports/json/slurm_25_11_job-pending.json, 1, 0
            sacct-exports/json/slurm_25_11_job-timeout.json, 1, 0
            """)
    void readsAWorkload(String file, long jobs, long dropped) {
        assertThat(workload(file).submissions()).isEqualTo(jobs);
        assertThat(leftOut()).isEqualTo(dropped);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            sacct-exports/fixed-width/jobid-alloccpus-elapsed.txt.gz, lacks the columns: Submit
            sacct-exports/fixed-width/truncated-step-ids.txt, lacks the columns: Submit
            sacct-exports/meta-gcm/sacct-output-midnight-edge-case.txt, lacks the columns: Submit
            sacct-exports/uio-sonar/sacct-2025.txt, --fields
            """)
    void refusesWhatCannotBeReplayed(String file, String cause) {
        Cli call = Cli.run("convert", data(file));
        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains(file + ":1: ", cause);
    }

    @Test
    void theBinaryTraceEqualsItsCsv() {
        assertThat(Cli.ok("convert", data("ub-micro-v1/test_ref.trace")).out())
                .isEqualTo(Cli.ok("convert", data("ub-micro-v1/test_trace_ref.csv"))
                        .out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"slurm_acct.out", "jobcomp.log"})
    void theRealRunHasItsWaitsAndUsage(String file) {
        List<JobRecord> jobs = records("ub-micro-v1/real_slurm_run/" + file, options);
        assertThat(jobs.stream()
                        .mapToLong(job -> job.start() - job.submit())
                        .average()
                        .orElseThrow())
                .isBetween(12_301.35, 12_301.45);
        assertThat(jobs).filteredOn(job -> job.state() == JobState.TIMEOUT).hasSize(12);
        assertThat(jobs.stream()
                        .mapToLong(job -> job.elapsed(0) * job.allocated().get(Tres.CPU))
                        .sum())
                .isEqualTo(4_477_033);
    }

    @Test
    void exportsHaveTheirTotals() {
        List<JobRecord> cirrus = records("sacct-exports/cirrus-2024q1/sacct-subset.csv", options);
        assertThat(cirrus).filteredOn(job -> !job.started()).hasSize(199);
        assertThat(cirrus.stream()
                        .filter(JobRecord::started)
                        .mapToLong(JobRecord::waitSeconds)
                        .average()
                        .orElseThrow())
                .isBetween(3069.5, 3070.5);

        List<JobRecord> xdmod = new ArrayList<>(records("sacct-exports/xdmod/phillips.log.gz", options));
        xdmod.addAll(records("sacct-exports/xdmod/pozidriv.log.gz", options));
        assertThat(xdmod).filteredOn(job -> !job.started()).hasSize(658);
        assertThat(xdmod).filteredOn(job -> job.state() == JobState.PREEMPTED).hasSize(86);

        List<JobRecord> sonar =
                records("sacct-exports/uio-sonar/sacct-2025.txt", options.withFields(List.of(SONAR_FIELDS)));
        assertThat(sonar).hasSize(122);
        assertThat(sonar).filteredOn(job -> job.state() == JobState.RUNNING).hasSize(32);
        assertThat(sonar).filteredOn(job -> job.state() == JobState.PENDING).hasSize(31);

        assertThat(records("sacct-exports/meta-gcm/sacct-output-midnight-edge-case.txt", options))
                .hasSize(306);
    }

    private long leftOut() {
        return warnings.stream()
                .flatMap(warning -> LEFT_OUT.matcher(warning).results())
                .mapToLong(count -> Long.parseLong(count.group(1).replace(",", "")))
                .sum();
    }

    private Workload workload(String file) {
        return Workloads.read(data(file), options);
    }

    private static List<JobRecord> records(String file, ReadOptions how) {
        try (Stream<JobRecord> records = Histories.read(data(file), how).records()) {
            return records.toList();
        }
    }

    private static Path data(String file) {
        return Checkout.shared("data/" + file);
    }
}
