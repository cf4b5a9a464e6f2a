package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.admission.Demands;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import java.util.List;

/** The TRES that a placement comes to, billing included. */
public final class Charges {

    private final Site site;

    public Charges(Site site) {
        this.site = site;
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
