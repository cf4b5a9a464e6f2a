package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.swf.SwfHeader;
import java.util.ArrayList;
import java.util.List;

/** The machine on which a log in the Standard Workload Format runs when it is given alone. */
final class SwfMachine {
    private static final int CPUS_IF_UNKNOWN = 16;

    private SwfMachine() {}

    static List<ConfLine> lines(SwfHeader header, Location log) {
        int processors = header.processors();
        if (processors == 0) {
            throw new InputException(
                    log,
                    "the log's header gives neither MaxProcs nor MaxNodes",
                    "add a line such as '; MaxProcs: 128', or give a slurm.conf and --workload");
        }
        boolean even = header.nodes() > 0
                && processors % header.nodes() == 0
                && processors / header.nodes() <= ConfigLimits.CPUS_PER_NODE;
        int cpus = even ? processors / header.nodes() : Math.min(processors, CPUS_IF_UNKNOWN);
        int whole = processors / cpus;
        List<String> lines = new ArrayList<>(List.of(
                "ClusterName=swf",
                "SelectType=select/cons_tres",
                "SelectTypeParameters=CR_Core",
                "SchedulerType=sched/backfill",
                "PriorityType=priority/basic",
                "AccountingStorageType=accounting_storage/slurmdbd",
                "MaxJobCount=" + Integer.MAX_VALUE,
                "NodeName=n[1-" + whole + "] Sockets=1 CoresPerSocket=" + cpus,
                "PartitionName=batch Nodes=ALL Default=YES"));
        if (processors % cpus != 0) {
            lines.add("NodeName=n" + (whole + 1) + " Sockets=1 CoresPerSocket=" + processors % cpus);
        }
        return lines.stream().map(line -> ConfLine.parse(line, log)).toList();
    }
}
