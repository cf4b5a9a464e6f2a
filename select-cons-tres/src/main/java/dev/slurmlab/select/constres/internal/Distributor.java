package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.select.common.internal.Bits;
import dev.slurmlab.select.common.internal.Choice;
import dev.slurmlab.select.common.internal.Claim;
import dev.slurmlab.select.common.internal.Free;
import dev.slurmlab.select.common.internal.FreeParts;
import dev.slurmlab.select.common.internal.GresNeed;
import dev.slurmlab.select.common.internal.Workspace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Distributes tasks and GRES over the chosen nodes within their shares, and rounds up to cores or sockets. */
final class Distributor {
    private static final int MOST_KEPT_BITS = 1 << 27;

    private final Workspace space;
    private final Choice choice;
    private final boolean byCores;
    private final boolean nearGresFirst;

    /** The latest one-node allocations. Jobs share them, or else their masks: on a large cluster that is most of a job's memory. */
    private final @Nullable Allocation[] latest;

    // By position among the chosen nodes.
    private final int[] nodes;
    private final int[] tasks;
    private final int[] room;
    private final int[] cpus;
    private final int[] cores;
    private final long[] memory;
    private long[][] gres = {};
    private int size;

    /** With {@code byCores}, a node is given a core's worth of tasks at a time. */
    Distributor(Workspace space, boolean byCores) {
        this.space = space;
        this.byCores = byCores;
        choice = space.choice;
        nearGresFirst = space.machine.hasParts
                && !space.context.site().release().has(Release.Behaviour.GRES_TOTALS_FILL_IN_CHOSEN_ORDER);
        int most = space.machine.size();
        latest = new Allocation[Math.max(1, Math.min(most, MOST_KEPT_BITS / Math.max(1, most)))];
        nodes = new int[most];
        tasks = new int[most];
        room = new int[most];
        cpus = new int[most];
        cores = new int[most];
        memory = new long[most];
    }

    Allocation allocate(ConsRule rule) {
        distribute(rule);
        boolean plain = rule.gres.length == 0 && !rule.wholeNodes && !space.machine.hasParts;
        int slot = nodes[0] % latest.length;
        Allocation before = size == 1 ? latest[slot] : null;
        before = before != null && before.node(0) == nodes[0] ? before : null;
        if (plain && before != null && repeats(rule, before)) {
            return before;
        }
        Allocation.Builder allocation = before != null ? before.onSameNodes() : Allocation.on(choice.nodes());
        Claim claim = new Claim(rule, Arrays.copyOf(cores, size));
        for (int i = 0; i < size; i++) {
            allocation.cpus(i, cpus[i]);
            if (rule.tracksMemory) {
                allocation.memory(i, memory[i]);
            }
            if (!plain) {
                Free free = space.view.readAll(nodes[i], rule);
                takeCores(rule, i, free);
                takeGres(rule, i, free);
                free.grantTaken(allocation, i);
                FreeParts parts = free.parts();
                if (parts != null) {
                    claim.setParts(i, parts.taken());
                }
            }
        }
        Allocation made = allocation.detail(claim).build();
        if (size == 1) {
            latest[slot] = made;
        }
        return made;
    }

    private boolean repeats(ConsRule rule, Allocation before) {
        return before.cpus(0) == cpus[0]
                && before.memory(0) == (rule.tracksMemory ? memory[0] : 0)
                && !before.hasGres()
                && before.detail() instanceof Claim claim
                && claim.isAlike(rule, cores[0]);
    }

    void charge(ConsRule rule, Estimate answer) {
        long known = space.context.exhaustive() ? 0 : cpusWithoutDistributing(rule);
        if (known > 0) {
            answer.charge(known, known * rule.memoryPerCpu + choice.count() * rule.memoryPerNode);
            return;
        }
        distribute(rule);
        long totalCpus = 0;
        long totalMemory = 0;
        for (int i = 0; i < size; i++) {
            totalCpus += cpus[i];
            totalMemory += memory[i];
        }
        answer.charge(totalCpus, totalMemory);
    }

    /** The CPUs charged over all nodes, if the request alone tells them and the memory; else 0. */
    private long cpusWithoutDistributing(ConsRule rule) {
        if (rule.wholeNodes
                || rule.memoryPerNode == Demand.ALL_MEMORY
                || !rule.roundsNothing
                || rule.demand.boundToGres()) {
            return 0;
        }
        int tasksPerNode = rule.demand.tasksPerNode();
        if (rule.cpusPerTask == 1 && rule.cpusPerNode == 1 && rule.gres.length == 0 && tasksPerNode == 0) {
            return Math.max(rule.cpus(), choice.count());
        }
        // As with -N and --ntasks-per-node, where every node gets just its least CPUs.
        boolean alike = rule.cpusPerGpu == 0
                && rule.memoryPerGpu == 0
                && (long) tasksPerNode * rule.cpusPerTask == rule.cpusPerNode;
        return alike ? (long) choice.count() * rule.cpusPerNode : 0;
    }

    private void distribute(ConsRule rule) {
        size = 0;
        long[] chosen = choice.nodes().words();
        for (int word = 0; word < chosen.length; word++) {
            for (long bits = chosen[word]; bits != 0; bits &= bits - 1) {
                nodes[size++] = Bits.lowest(word, bits);
            }
        }
        if (!rule.wholeNodes || rule.gres.length > 0) {
            distributeTasks(rule);
            distributeGres(rule);
        }
        for (int i = 0; i < size; i++) {
            if (rule.wholeNodes) {
                chargeWhole(rule, i);
            } else {
                chargePart(rule, i);
            }
        }
        if (nearGresFirst && size > 1 && !rule.wholeNodes && rule.cpusPerGpu == 0 && rule.memoryPerGpu == 0) {
            moveGresNearCores(rule);
        }
    }

    /** One task for each node, then round-robin. */
    private void distributeTasks(ConsRule rule) {
        int perNode = rule.demand.tasksPerNode() > 0 ? rule.demand.tasksPerNode() : Integer.MAX_VALUE;
        long left = ((long) rule.cpus() + rule.cpusPerTask - 1) / rule.cpusPerTask - size;
        long spare = 0;
        for (int i = 0; i < size; i++) {
            tasks[i] = 1;
            int share = choice.share(nodes[i]);
            room[i] = Math.max(1, Math.min(perNode, rule.cpusPerTask == 1 ? share : share / rule.cpusPerTask));
            spare += room[i] - 1;
        }
        if (left < spare) {
            for (int round = 1; left > 0; round++) {
                left = distributeRound(rule, round, left);
            }
            return;
        }
        System.arraycopy(room, 0, tasks, 0, size);
        // Offers that ignore whole tasks leave some tasks over. Each gets the rest of a share: too few CPUs.
        left -= spare;
        for (int i = 0; i < size && left > 0; i++) {
            if (tasks[i] < perNode) {
                tasks[i]++;
                left--;
            }
        }
    }

    private long distributeRound(ConsRule rule, int round, long tasksLeft) {
        long left = tasksLeft;
        for (int i = 0; i < size && left > 0; i++) {
            int atOnce = byCores ? Math.max(1, layoutOf(rule, i).threads / rule.cpusPerTask) : 1;
            int more = (int) Math.min(left, Math.min(room[i], round * atOnce) - tasks[i]);
            tasks[i] += more;
            left -= more;
        }
        return left;
    }

    /** Of a job's total, each node gets its least, and then more up to its share of the choice. */
    private void distributeGres(ConsRule rule) {
        if (rule.gres.length > gres.length) {
            gres = new long[rule.gres.length][nodes.length];
        }
        int jobWide = 0;
        for (int n = 0; n < rule.gres.length; n++) {
            GresNeed need = rule.gres[n];
            long left = need.perJob();
            for (int i = 0; i < size; i++) {
                gres[n][i] = Math.max(need.leastPerNode(), need.perTask() * tasks[i]);
                left -= gres[n][i];
            }
            for (int i = 0; i < size && left > 0; i++) {
                long more = Math.max(0, Math.min(left, choice.gresShare(jobWide, nodes[i]) - gres[n][i]));
                gres[n][i] += more;
                left -= more;
            }
            jobWide += need.perJob() > 0 ? 1 : 0;
        }
    }

    /** Of a job's total, each node first gives what is near the job's cores. Only the rest goes to the first nodes. */
    private void moveGresNearCores(ConsRule rule) {
        int jobWide = 0;
        for (int n = 0; n < rule.gres.length; n++) {
            GresNeed need = rule.gres[n];
            if (need.perJob() > 0 && need.perTask() == 0 && !need.isShared()) {
                long[] moved = new long[size];
                long left = need.perJob() - size * need.leastPerNode();
                for (int i = 0; i < size; i++) {
                    SocketChoice sockets = takeCores(rule, i, space.view.readAll(nodes[i], rule));
                    long near = sockets == null ? gres[n][i] : sockets.nearTaken(need);
                    moved[i] = Math.max(
                            need.leastPerNode(),
                            Math.min(need.leastPerNode() + left, Math.min(near, space.offers.gres(jobWide, nodes[i]))));
                    left -= moved[i] - need.leastPerNode();
                }
                for (int i = 0; i < size; i++) {
                    long more = Math.max(0, Math.min(left, gres[n][i] - moved[i]));
                    gres[n][i] = moved[i] + more;
                    left -= more;
                }
            }
            jobWide += need.perJob() > 0 ? 1 : 0;
        }
    }

    private long gpusOn(ConsRule rule, int i) {
        long gpus = 0;
        for (int n = 0; n < rule.gres.length; n++) {
            gpus += rule.gres[n].isGpu() ? gres[n][i] : 0;
        }
        return gpus;
    }

    private long gpusOffered(ConsRule rule, int i) {
        long gpus = 0;
        for (int need = 0; rule.chargesOfferedGpus && need < rule.jobGres.length; need++) {
            gpus += rule.jobGres[need].isGpu()
                    ? Math.min(rule.jobGres[need].perJob(), space.offers.gres(need, nodes[i]))
                    : 0;
        }
        return gpus;
    }

    /** The sockets of a chosen node on which the job needs so many cores. */
    private @Nullable SocketChoice socketsOn(ConsRule rule, int i, Free free, int coresNeeded) {
        SocketChoice sockets = rule.wholeNodes ? null : rule.sockets(space.machine.kindOf(nodes[i]), free);
        if (sockets != null && gpusOn(rule, i) > 0) {
            sockets.keepToGpus(gpusOn(rule, i), coresNeeded);
        }
        return sockets;
    }

    /** What enforce-binding gives on a node: no more than is free, nor, in older releases, than a share that was cut. */
    private long leastBoundCpus(ConsRule rule, int i, int coresNeeded) {
        Free free = space.view.read(nodes[i], rule);
        SocketChoice sockets = socketsOn(rule, i, free, coresNeeded);
        if (sockets == null) {
            return 0;
        }
        CoreLayout layout = layoutOf(rule, i);
        long least = Math.min((long) sockets.leastCores() * layout.threads, layout.offer(free.cores()));
        if (!rule.takesWholeOffers && choice.share(nodes[i]) < space.offers.cpus(nodes[i])) {
            least = Math.min(least, choice.share(nodes[i]));
        }
        return rule.memoryPerCpu > 0 ? Math.min(least, layout.offerWithin(free.memory() / rule.memoryPerCpu)) : least;
    }

    private void chargePart(ConsRule rule, int i) {
        long gpus = gpusOn(rule, i);
        long used = Math.max(rule.cpusPerNode, Math.min(choice.share(nodes[i]), (long) tasks[i] * rule.cpusPerTask));
        if (gpus > 0) {
            used = Math.min(
                    space.offers.cpus(nodes[i]),
                    Math.max(used, Math.max(gpus, gpusOffered(rule, i)) * rule.cpusPerGpu));
        }
        CoreLayout layout = layoutOf(rule, i);
        if (rule.binding != SocketChoice.Binding.ANYWHERE && rule.demand.boundToGres()) {
            used = Math.max(used, leastBoundCpus(rule, i, layout.coresFor((int) used)));
        }
        cores[i] = layout.coresFor((int) used);
        cpus[i] = layout.chargedCpus((int) used);
        memory[i] = memoryFor(rule, i, layout.cpusForMemory((int) used), gpus);
    }

    private void chargeWhole(ConsRule rule, int i) {
        CoreLayout layout = layoutOf(rule, i);
        cores[i] = layout.cores;
        cpus[i] = layout.cpus;
        long gpus = 0;
        if (rule.memoryPerGpu > 0 && rule.gres.length > 0) {
            for (Gres all : space.cluster.node(nodes[i]).gres()) {
                gpus += all.name().equalsIgnoreCase("gpu") ? all.count() : 0;
            }
        }
        memory[i] = memoryFor(rule, i, Math.min(cpus[i], layout.allCpusForMemory()), gpus);
    }

    private long memoryFor(ConsRule rule, int i, int countedCpus, long gpus) {
        if (rule.memoryPerGpu > 0) {
            // A whole node comes with more GPUs than were asked for, and perhaps than it has memory for.
            return Math.min(
                    gpus * rule.memoryPerGpu, space.view.read(nodes[i], rule).memory());
        }
        return rule.memoryPerNode == Demand.ALL_MEMORY
                ? layoutOf(rule, i).memory
                : rule.memoryPerNode + rule.memoryPerCpu * countedCpus;
    }

    /** Under enforce-binding, newer releases give a placement up if its cores turn out to be far from its GRES. */
    boolean keepsBinding(ConsRule rule) {
        distribute(rule);
        for (int i = 0; i < size; i++) {
            SocketChoice sockets = takeCores(rule, i, space.view.readAll(nodes[i], rule));
            for (int n = 0; sockets != null && n < rule.gres.length; n++) {
                if (!sockets.serves(rule.gres[n], gres[n][i], tasks[i])) {
                    return false;
                }
            }
        }
        return true;
    }

    private @Nullable SocketChoice takeCores(ConsRule rule, int i, Free free) {
        SocketChoice sockets = socketsOn(rule, i, free, cores[i]);
        FreeParts parts = free.parts();
        if (sockets != null) {
            sockets.take(
                    cores[i],
                    rule.cpusPerGpu > 0 ? 0 : rule.mostCores(layoutOf(rule, i), sockets.cores(), sockets.mostTasks()));
        } else if (parts != null) {
            parts.takeFirstCores(cores[i]);
        }
        return sockets;
    }

    private void takeGres(ConsRule rule, int i, Free free) {
        // Jobs that share a whole node each keep to the GRES that they asked for.
        if (rule.needsEveryGres) {
            free.takeAllGres(rule);
            return;
        }
        for (int n = 0; n < rule.gres.length; n++) {
            GresNeed need = rule.gres[n];
            need.take(space.machine.kindOf(nodes[i]), gres[n][i], free);
        }
    }

    private CoreLayout layoutOf(ConsRule rule, int i) {
        return rule.layouts[space.machine.kindOf(nodes[i])];
    }
}
