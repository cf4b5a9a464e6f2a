package dev.slurmlab.formats.workload;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.sbatch.SbatchWriter;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A workload read from text or bytes, with its warnings. */
record Sample(Workload workload, List<String> warnings) {
    static final String EVENTS = """
            # origin=1740988800
            -dt 0 -e submit_batch_job | -J jobid_7 -sim-walltime 60 --uid=ann -t 5 -N 2 --gres=gpu:a100:2 -C 'a|b' pseudo.job
            -dt 5 -e srun | -sim-walltime 9 --uid=bob -n 4 --mem=4G -d afterok:7 --array=0-9%2 : -n 1 --begin=now+60
            -dt 9 -e scontrol | create reservation ReservationName=r Nodes=n[1-2] Duration=5 Users=ann
            -dt 9 -e scancel | --user=bob 8_[1-3]
            """;
    static final String SWF = """
            ; UnixStartTime: 1000000000
            ; MaxNodes: 4 (some are spare)
            ; MaxProcs: 64
            1 10 5 100 8 -1 -1 16 600 2049 1 3 4 9 1 1 -1 -1
            2 20 -1 50.4 4 -1 -1 -1 -1 -1 0 3 -1 -1 1 1 1 -1
            """;
    static final String CSV = """
            id,submit,runtime,user,name,time_limit,cpus,mem,exclusive,options
            1,2025-03-03 08:00:00,3600,ann,José,120,8,4G,yes,
            2,2025-03-14 09:10:30,0:20:00,bob,"a, b",30,16,,no,--nice=5
            """;
    static final String EXPORT = """
            JobID|JobIDRaw|JobName|User|Partition|Submit|Eligible|Start|End|Elapsed|Timelimit|State|ExitCode|ReqMem|ReqTRES|AllocTRES|NodeList|Constraints
            11|11|José|ann|p|2025-03-03T08:00:00|2025-03-03T08:00:00|2025-03-03T08:00:10|2025-03-03T08:10:10|00:10:00|01:00:00|COMPLETED|0:0|8G|cpu=8,mem=8G,node=2|cpu=8,mem=8G,node=2|n[1-2]|ib
            12_3|13|b|bob|p|2025-03-03T08:00:00|2025-03-03T08:05:00|2025-03-14T09:00:00|2025-03-14T09:30:00|00:30:00|02:00:00|FAILED|3:0|1000Mc|cpu=2,mem=2000M,node=1|cpu=2,mem=2000M,node=1|n3|
            """;
    static final String JOBCOMP = "JobId=5 UserId=ann(1001) GroupId=lab(50) Name=my job JobState=COMPLETED Partition=p"
            + " TimeLimit=7 StartTime=2025-03-03T08:00:05 EndTime=2025-03-03T08:01:05 NodeList=n1 NodeCnt=1 ProcCnt=4"
            + " WorkDir=/a b ReservationName= Tres=cpu=4,node=1 Account=lab QOS=normal WcKey= Cluster=c"
            + " SubmitTime=2025-03-03T08:00:00 EligibleTime=2025-03-03T08:00:00 DerivedExitCode=0:0 ExitCode=0:0 \n";
    static final String JSON = """
            {"meta": {}, "jobs": [{"job_id": 9, "user": "ann", "array": {"job_id": 9, "task": "0x3A"},
              "time": {"submission": 1740988800, "eligible": 1740988800, "start": 0, "end": 0,
                       "limit": {"set": true, "infinite": false, "number": 30}},
              "state": {"current": ["PENDING"]}, "steps": [{"a": 1}],
              "tres": {"requested": [{"type": "cpu", "count": 4}, {"type": "gres", "name": "gpu", "count": 1}]}}]}
            """;
    static final String FIXED = """
            JobID             User              Submit    Elapsed      NCPUS      State
            ------------ --------- ------------------- ---------- ---------- ----------
            21                 ann 2025-03-03T08:00:00   00:10:00          4 CANCELLED+
            21.batch               2025-03-03T08:00:00   00:10:00          4  CANCELLED
            """;

    static Sample of(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8));
    }

    static Sample of(byte[] bytes) {
        return of(bytes, ZoneOffset.UTC, List.of(), false);
    }

    static Sample strict(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8), ZoneOffset.UTC, List.of(), true);
    }

    static Sample of(byte[] bytes, ZoneId zone, List<String> fields, boolean strict) {
        List<String> warnings = new ArrayList<>();
        ReadOptions options = ReadOptions.of(zone, (where, text) -> warnings.add(where.prefix(text)))
                .withFields(fields)
                .withStrict(strict);
        return new Sample(
                Workloads.read(TextFile.ofStream("w", () -> new ByteArrayInputStream(bytes)), options), warnings);
    }

    static List<WorkloadEvent> unplaced(Workload workload) {
        try (Stream<WorkloadEvent> events = workload.events()) {
            return events.map(Sample::unplaced).toList();
        }
    }

    private static WorkloadEvent unplaced(WorkloadEvent event) {
        return event instanceof AdminCommand call
                ? new AdminCommand(call.time(), call.verb(), call.targets(), call.options(), Location.NONE)
                : ((Submission) event).toBuilder().location(Location.NONE).build();
    }

    Submission job(int index) {
        return (Submission) unplaced(workload).get(index);
    }

    String options(int index) {
        return SbatchWriter.format(job(index).request(), job(index).components());
    }

    String events() {
        StringWriter text = new StringWriter();
        Workloads.writeEvents(workload, text);
        return text.toString();
    }
}
