package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one node has free for one demand. It is filled again for each node, so that a test allocates nothing. */
public final class Free {
    int cores;
    long memory;
    final long[] gres;
    final long[] taken;

    /** Null unless the node has parts and they were read. Without them, no offer is smaller. */
    @Nullable
    FreeParts parts;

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

    public @Nullable FreeParts parts() {
        return parts;
    }

    public void takeAllGres(OfferRule rule) {
        if (parts == null) {
            System.arraycopy(gres, 0, taken, 0, gres.length);
        } else {
            parts.takeAllDevices(Arrays.stream(rule.gres).anyMatch(GresNeed::isShared), taken);
        }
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
