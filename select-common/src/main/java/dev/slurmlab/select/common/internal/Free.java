package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import java.util.List;

/** What one node has free for one demand. It is filled again for each node, so that a test allocates nothing. */
public final class Free {
    int cores;
    long memory;
    final long[] gres;
    final long[] taken;

    Free(Machine machine) {
        gres = new long[machine.mostGresEntries];
        taken = new long[gres.length];
    }

    /** Shows a node on which nothing runs. */
    void setIdle(Node node) {
        cores = node.cores() - node.specializedCores();
        memory = node.usableMemory();
        setIdleGres(node);
    }

    /** Returns the number of the node's entries. */
    int setIdleGres(Node node) {
        List<Gres> all = node.gres();
        for (int entry = 0; entry < gres.length; entry++) {
            gres[entry] = entry < all.size() ? all.get(entry).count() : 0;
            taken[entry] = 0;
        }
        return all.size();
    }

    public int cores() {
        return cores;
    }

    /** In MB. */
    public long memory() {
        return memory;
    }

    public void takeAllGres() {
        System.arraycopy(gres, 0, taken, 0, gres.length);
    }

    /** Writes the GRES taken since the node was read into an allocation. */
    public void grantTaken(Allocation.Builder allocation, int position) {
        for (int entry = 0; entry < taken.length; entry++) {
            if (taken[entry] > 0) {
                allocation.gres(position, entry, taken[entry]);
            }
        }
    }
}
