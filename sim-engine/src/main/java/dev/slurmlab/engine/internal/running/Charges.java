package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.admission.Demands;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;

/** The TRES that a placement comes to, billing included. */
public final class Charges {

    private final Site site;
    private final boolean wholeNodes;

    private final boolean billsHeterogeneous;

    public Charges(Site site, boolean wholeNodes, String priorityType) {
        billsHeterogeneous = !(site.release().has(Release.Behaviour.HETEROGENEOUS_JOBS_GO_UNBILLED)
                && site.enforces("limits")
                && priorityType.equals("priority/multifactor"));
        this.site = site;
        this.wholeNodes = wholeNodes;
    }

    public Tres of(Entry entry, Allocation allocation) {
        if (allocation.hasGres() || !entry.job.licenses.isEmpty()) {
            return complete(
                    entry, gresOf(allocation), allocation.totalCpus(), allocation.totalMemory(), allocation.size());
        }
        NodeRequest.Charge last = entry.nodeRequest.allocated;
        if (!last.repeats(allocation.totalCpus(), allocation.totalMemory(), allocation.size())) {
            last.tres = complete(entry, Tres.NONE, allocation.totalCpus(), allocation.totalMemory(), allocation.size());
        }
        return last.tres;
    }

    /** Slurm tests a heterogeneous job's limits by ending it at submission, which settles its bill at nothing. */
    JobRun runOf(Entry entry, Allocation allocation, Tres tres, JobRecord.StartedBy by) {
        return billsHeterogeneous || !entry.job.family.isHeterogeneous()
                ? new JobRun(entry, allocation, tres, entry.policy().billing.of(tres), by)
                : new JobRun(entry, allocation, tres.with(Tres.BILLING, 0), 0, by);
    }

    /** What limits are tested against. A request for any type of GPU passes a limit on one type, whichever it gets. */
    public Tres asTested(Entry entry, Allocation allocation, Tres allocated) {
        return !allocation.hasGres() || entry.demand().exclusive() || entry.rules.afterSelection.length == 0
                ? allocated
                : withoutUnaskedTypes(entry, allocated);
    }

    /** What they are tested against when there is no room: the nodes that the job would take on an idle cluster. */
    public Tres unplaced(Entry entry) {
        NodeRequest request = entry.nodeRequest;
        if (entry.rules.afterSelection.length == 0 || request.possible.isEmpty()) {
            return entry.requestedTres();
        }
        if (request.whenIdle == null) {
            request.whenIdle = whenIdle(request);
        }
        Tres idle = request.whenIdle;
        return idle.equals(request.requested)
                ? entry.requestedTres()
                : entry.policy().billing.billed(Licenses.add(idle, entry.job.licenses));
    }

    /** It counts by the largest nodes, so it is exact only where they are alike. A job that takes whole nodes counts all their CPUs. */
    private Tres whenIdle(NodeRequest request) {
        Demand demand = request.demand;
        List<Node> possible = Arrays.stream(request.possible.toArray())
                .mapToObj(site.cluster()::node)
                .toList();
        IntSummaryStatistics sizes = possible.stream().mapToInt(Node::cpus).summaryStatistics();
        long most = possible.stream()
                .mapToLong(node -> demand.memoryPerCpu() == 0 || wholeNodes
                        ? node.cpus()
                        : Math.min(node.cpus(), node.usableMemory() / demand.memoryPerCpu()))
                .max()
                .orElseThrow();
        int nodes = (int) Math.max(
                demand.minNodes(), Math.min(demand.maxNodes(), (demand.cpus() - 1) / Math.max(1, most) + 1));
        Tres idle = request.requested;
        if (nodes > demand.minNodes()) {
            Tres gres = Demands.gres(demand, nodes);
            for (String name : gres.names()) {
                idle = idle.with(name, gres.get(name));
            }
            idle = idle.with(Tres.NODE, nodes)
                    .with(
                            Tres.MEM,
                            idle.get(Tres.MEM) + Math.max(0, demand.memoryPerNode()) * (nodes - demand.minNodes()));
        }
        return wholeNodes || demand.exclusive()
                ? idle.with(Tres.CPU, Math.max(idle.get(Tres.CPU), (long) nodes * sizes.getMin()))
                : idle;
    }

    private static Tres withoutUnaskedTypes(Entry entry, Tres allocated) {
        Tres tested = allocated;
        for (String name : allocated.names()) {
            if (name.contains(":") && !entry.requestedTres().has(name)) {
                tested = tested.with(name, 0);
            }
        }
        return tested;
    }

    private Tres gresOf(Allocation allocation) {
        Tres tres = Tres.NONE;
        for (int i = 0; allocation.hasGres() && i < allocation.size(); i++) {
            List<Gres> kinds = site.cluster().node(allocation.node(i)).gres();
            for (int kind = 0; kind < kinds.size(); kind++) {
                tres = allocation.gres(i, kind) == 0
                        ? tres
                        : Demands.add(tres, kinds.get(kind), allocation.gres(i, kind));
            }
        }
        return tres;
    }

    /** The TRES of a will-run answer, whose GRES are taken to be those requested. */
    public Tres of(Entry entry, Estimate estimate) {
        int size = estimate.nodes().count();
        NodeRequest.Charge last = entry.job.licenses.isEmpty() ? entry.nodeRequest.estimated : new NodeRequest.Charge();
        if (!last.repeats(estimate.cpus(), estimate.memory(), size)) {
            last.tres = complete(entry, Demands.gres(entry.demand(), size), estimate.cpus(), estimate.memory(), size);
        }
        return last.tres;
    }

    private static Tres complete(Entry entry, Tres gres, long cpus, long memory, int size) {
        Tres tres = Licenses.add(gres, entry.job.licenses).with(Tres.CPU, cpus).with(Tres.NODE, size);
        return entry.policy().billing.billed(memory > 0 ? tres.with(Tres.MEM, memory) : tres);
    }
}
