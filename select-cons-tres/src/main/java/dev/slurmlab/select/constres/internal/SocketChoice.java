package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.site.Device;
import dev.slurmlab.select.common.internal.Free;
import dev.slurmlab.select.common.internal.FreeParts;
import dev.slurmlab.select.common.internal.GresNeed;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Which sockets of one node a demand may use cores on, and which it takes them from. It is worked out anew for each node. */
final class SocketChoice {
    /** How far cores must be near the job's GRES. */
    enum Binding {
        ANYWHERE,
        /** Slurm's first try for any job. */
        PREFERRED,
        ENFORCED
    }

    private final ConsRule rule;
    private final CoreLayout layout;
    private final FreeParts free;
    private final int kind;

    // By socket: the cores that it may use, how many of those are kept for GPUs, and whether its GRES need the socket.
    private final int[] usable;
    private final int[] restricted;
    private final boolean[] near;

    /** By socket, what {@link #take} took. */
    private final int[] taken;

    /** By need, how much it could have beside those cores. */
    private final long[] gres;

    SocketChoice(ConsRule rule, int kind, Free node, FreeParts free) {
        this.rule = rule;
        this.kind = kind;
        this.free = free;
        layout = rule.layouts[kind];
        usable = new int[free.sockets()];
        restricted = new int[usable.length];
        near = new boolean[usable.length];
        taken = new int[usable.length];
        gres = new long[rule.gres.length];
        int cap = rule.socketCpus / layout.cpusPerCore;
        for (int socket = 0; socket < usable.length; socket++) {
            restricted[socket] = rule.mayUseRestricted ? free.restrictedCores(socket) : 0;
            // What the partition already holds there closes a socket, but does not shrink its cap.
            boolean full = (long) free.heldByPartition(socket) * layout.cpusPerCore >= rule.socketCpus;
            usable[socket] = full ? 0 : Math.min(cap, free.ordinaryCores(socket) + restricted[socket]);
            restricted[socket] = Math.min(restricted[socket], usable[socket]);
        }
        long gpus = 0;
        for (int need = 0; need < gres.length; need++) {
            GresNeed one = rule.gres[need];
            if (rule.keepsToOneSocket) {
                keepRichestSocket(one);
            }
            long nearby = markSockets(one);
            gres[need] =
                    Math.min(one.available(kind, node), rule.binding == Binding.ANYWHERE ? Long.MAX_VALUE : nearby);
            gpus += one.isGpu() ? Math.min(gres[need], rule.mostOnNode(one)) : one.isShared() ? 1 : 0;
        }
        limitRestricted(gpus * free.restrictedPerGpu());
    }

    /** The cores that it may use. */
    int cores() {
        return Arrays.stream(usable).sum();
    }

    long gres(int need) {
        return gres[need];
    }

    /** Under enforce-binding: all that its tasks could use, and at least one for each socket that its GRES need. */
    int leastCores() {
        int sockets = (int)
                IntStream.range(0, near.length).filter(socket -> near[socket]).count();
        return Math.max(sockets, rule.cpusPerGpu > 0 ? 0 : rule.mostCores(layout, cores(), mostTasks()));
    }

    /** The tasks that its GRES suffice for. */
    long mostTasks() {
        long tasks = Integer.MAX_VALUE;
        for (int need = 0; need < gres.length; need++) {
            long perTask = rule.gres[need].perTask();
            tasks = perTask > 0 ? Math.min(tasks, gres[need] / perTask) : tasks;
        }
        return tasks;
    }

    /** Of the sockets that have both cores and some of a GRES, closes all but the last that has the most. */
    private void keepRichestSocket(GresNeed need) {
        int richest = -1;
        for (int socket = 0; socket < usable.length; socket++) {
            long own = usable[socket] == 0 ? 0 : need.availableOn(socket, kind, free);
            if (own > 0 && richest >= 0) {
                usable[own >= need.availableOn(richest, kind, free) ? richest : socket] = 0;
            }
            richest = own > 0 && usable[socket] > 0 ? socket : richest;
        }
    }

    /** Marks sockets, the freest first, until they have enough of a GRES; returns how much is near free cores. */
    private long markSockets(GresNeed need) {
        boolean bound = rule.binding != Binding.ANYWHERE;
        long unbound = need.availableOn(Device.ANY_SOCKET, kind, free);
        int cpusEach = bound ? rule.cpusPerGres(need) : 0;
        boolean[] marked = new boolean[usable.length];
        long found = unbound;
        for (int socket : IntStream.range(0, usable.length)
                .boxed()
                .sorted(Comparator.comparingInt(one -> -usable[one]))
                .toList()) {
            long own = need.availableOn(socket, kind, free);
            own = cpusEach > 0 ? Math.min(own, (long) usable[socket] * layout.threads / cpusEach) : own;
            if (own + unbound == 0 && rule.binding == Binding.PREFERRED) {
                usable[socket] -=
                        Math.max(0, Math.min(usable[socket], cores() - layout.coresFor(rule.leastTaskCpus())));
            }
            if (usable[socket] > 0 || !bound) {
                marked[socket] = unbound > 0 || (found < rule.mostOnNode(need) && (own > 0 || rule.freerSocketsCount));
                found = need.isShared() && !rule.sharesAddUp ? Math.max(found, own) : found + own;
            }
        }
        for (int socket = 0; socket < usable.length; socket++) {
            near[socket] |= marked[socket] && unbound == 0;
            usable[socket] = bound && !marked[socket] ? 0 : usable[socket];
            restricted[socket] = Math.min(restricted[socket], usable[socket]);
        }
        return found;
    }

    /** Gives up the restricted cores of the GPUs that the job does not get after all, as far as it needs no more than {@code cores}. */
    void keepToGpus(long gpus, int cores) {
        int ordinary = cores() - Arrays.stream(restricted).sum();
        limitRestricted(Math.max(gpus * free.restrictedPerGpu(), cores - ordinary));
    }

    private void limitRestricted(long most) {
        long excess = Arrays.stream(restricted).sum() - most;
        for (int step = 0; step < 2 * usable.length && excess > 0; step++) {
            int socket = step % usable.length;
            int given = near[socket] && step < usable.length ? 0 : (int) Math.min(excess, restricted[socket]);
            restricted[socket] -= given;
            usable[socket] -= given;
            excess -= given;
        }
    }

    /** Takes some cores, having first narrowed the choice to the {@code most} that the job could have used. */
    void take(int count, int most) {
        narrowTo(Math.max(count, most));
        int[] left = usable.clone();
        if (rule.packsSockets) {
            takeTightest(left, count);
        } else {
            takeInTurn(left, count);
        }
        for (int socket = 0; socket < usable.length; socket++) {
            taken[socket] = usable[socket] - left[socket];
            // Restricted cores have the lowest numbers.
            int kept = Math.min(taken[socket], restricted[socket]);
            free.takeCores(socket, taken[socket] - kept, kept);
        }
    }

    /** How much of a GRES is unbound, or on the sockets of the cores that were taken. */
    long nearTaken(GresNeed need) {
        long found = need.availableOn(Device.ANY_SOCKET, kind, free);
        for (int socket = 0; socket < taken.length; socket++) {
            found += taken[socket] > 0 ? need.availableOn(socket, kind, free) : 0;
        }
        return found;
    }

    /** Whether so much of a GRES is near the cores that were taken; if it goes by tasks, near each task's own. */
    boolean serves(GresNeed need, long count, int tasks) {
        long found = need.availableOn(Device.ANY_SOCKET, kind, free);
        int tasksLeft = tasks;
        int cpus = 0;
        for (int socket = 0; socket < taken.length; socket++) {
            // A task belongs to the socket of its first core.
            int before = (cpus + rule.cpusPerTask - 1) / rule.cpusPerTask;
            cpus += taken[socket] * layout.threads;
            int here = Math.min(tasksLeft, (cpus + rule.cpusPerTask - 1) / rule.cpusPerTask - before);
            tasksLeft -= here;
            long perTask = rule.gresPerTask(need);
            found += Math.min(
                    need.availableOn(socket, kind, free), perTask > 0 ? perTask * here : taken[socket] > 0 ? count : 0);
        }
        return found >= count;
    }

    /** A job without GRES keeps the first cores. One with GRES gives up far sockets first, and then evens out the others. */
    private void narrowTo(int most) {
        int excess = cores() - most;
        boolean anyNear = IntStream.range(0, near.length).anyMatch(socket -> near[socket]);
        for (int step = 0; step < usable.length && (gres.length == 0 || anyNear); step++) {
            int socket = gres.length == 0 ? usable.length - 1 - step : step;
            int given = near[socket] ? 0 : Math.max(0, Math.min(excess, usable[socket]));
            usable[socket] -= given;
            excess -= given;
        }
        for (; excess > 0; excess--) {
            usable[fullest(usable)]--;
        }
    }

    private static int fullest(int[] cores) {
        int best = 0;
        for (int socket = 1; socket < cores.length; socket++) {
            best = cores[socket] > cores[best] ? socket : best;
        }
        return best;
    }

    /** Whole tasks go socket by socket, and single cores round the sockets. */
    private void takeInTurn(int[] left, int count) {
        int wanted = Math.min(count, cores());
        for (int socket = 0; socket < left.length && rule.cpusPerTask > 1; socket++) {
            int cpus = left[socket] * layout.threads;
            int whole = Math.min(wanted, (cpus - cpus % rule.cpusPerTask + layout.threads - 1) / layout.threads);
            left[socket] -= whole;
            wanted -= whole;
        }
        for (int socket = 0; wanted > 0; socket = (socket + 1) % left.length) {
            if (left[socket] > 0) {
                left[socket]--;
                wanted--;
            }
        }
    }

    /** The smallest socket that holds the rest, or else the largest. */
    private void takeTightest(int[] left, int count) {
        for (int wanted = Math.min(count, cores()); wanted > 0; ) {
            int best = fullest(left);
            for (int socket = 0; socket < left.length; socket++) {
                best = left[socket] >= wanted && left[socket] < left[best] ? socket : best;
            }
            int part = Math.min(wanted, left[best]);
            left[best] -= part;
            wanted -= part;
        }
    }
}
