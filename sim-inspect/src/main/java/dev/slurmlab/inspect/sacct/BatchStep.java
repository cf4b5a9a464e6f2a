package dev.slurmlab.inspect.sacct;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobState;

/**
 * The step that runs a simulated job's script. It lasts as long as the job, on its first node. A record does not say how
 * a job was spread, so the step gets an even share.
 */
final class BatchStep {
    private static final int SIGTERM = 15;

    private final JobRow row;
    private final PrintContext spelling;
    private final Tres share;

    BatchStep(JobRow row, PrintContext spelling) {
        this.row = row;
        this.spelling = spelling;
        share = shareOfOneNode(row.job().allocated());
    }

    String text(String field) {
        return switch (field) {
            case "JobID", "JobIDRaw" -> row.text(field) + ".batch";
            case "JobName" -> "batch";
            case "State" -> killed() ? JobState.CANCELLED.name() : row.text(field);
            case "ExitCode" -> killed() ? "0:" + SIGTERM : row.text(field);
            case "Submit", "Eligible" -> row.text("Start");
            case "AllocCPUS", "NCPUS", "ReqCPUS" -> Long.toString(share.get(Tres.CPU));
            case "AllocNodes", "NNodes", "ReqNodes", "NTasks" -> "1";
            case "AllocTRES" -> spelling.tres(share);
            case "NodeList" ->
                HostList.expand(row.job().nodeList()).stream().findFirst().orElse("");
            case "CPUTime" -> Durations.format(row.elapsed() * share.get(Tres.CPU));
            case "CPUTimeRAW" -> Long.toString(row.elapsed() * share.get(Tres.CPU));
            case "Layout" -> "Unknown";
            case "AveCPUFreq", "ConsumedEnergy", "ConsumedEnergyRaw" -> "0";
            case "ReqCPUFreq", "ReqCPUFreqGov", "ReqCPUFreqMax", "ReqCPUFreqMin" -> "0";
            case "Account", "AssocID", "Cluster", "Start", "End", "Elapsed", "ElapsedRaw", "Suspended" ->
                row.text(field);
            case "TotalCPU", "UserCPU", "SystemCPU" -> row.text(field);
            default -> "";
        };
    }

    private boolean killed() {
        return switch (row.job().state()) {
            case CANCELLED, TIMEOUT, PREEMPTED, NODE_FAIL, REQUEUED, DEADLINE -> true;
            default -> false;
        };
    }

    private static Tres shareOfOneNode(Tres allocated) {
        long nodes = Math.max(1, allocated.get(Tres.NODE));
        Tres share = Tres.NONE.with(Tres.MEM, 0);
        for (String name : allocated.names()) {
            if (!name.equals(Tres.BILLING) && !name.startsWith("license/")) {
                share = share.with(name, (allocated.get(name) + nodes - 1) / nodes);
            }
        }
        return share;
    }
}
