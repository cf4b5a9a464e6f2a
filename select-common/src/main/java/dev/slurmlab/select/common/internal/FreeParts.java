package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Device;
import dev.slurmlab.api.site.Site;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What one node has free of its {@link Parts}, and what one job takes of that. It is filled again for each node. */
public final class FreeParts {
    private final Parts parts;
    private final boolean sharesMaySpanGpus;
    private final boolean leastLoadedFirst;
    private final boolean gpusIgnoreShards;
    private final long[] free;
    private final long[] taken;
    private final long[] heldByPartition;

    /** By part, whether the controller knows that shares of it are in use. */
    private final boolean[] knownShared;

    /** Whether GPUs and their shares are counted apart, as older releases do for the future. */
    private boolean untied;

    FreeParts(Parts parts, Site site) {
        this.parts = parts;
        Settings flags = site.settings().options(Consumables.KEY);
        sharesMaySpanGpus = flags.has("MULTIPLE_SHARING_GRES_PJ");
        leastLoadedFirst = flags.has("LL_SHARED_GRES");
        gpusIgnoreShards = site.release().has(Release.Behaviour.GPUS_IGNORE_THEIR_SHARDS);
        free = new long[parts.idle.length];
        taken = new long[free.length];
        heldByPartition = new long[parts.sockets];
        knownShared = new boolean[free.length];
    }

    FreeParts setIdle() {
        System.arraycopy(parts.idle, 0, free, 0, free.length);
        Arrays.fill(taken, 0);
        Arrays.fill(heldByPartition, 0);
        Arrays.fill(knownShared, false);
        untied = false;
        return this;
    }

    void seenInFuture() {
        untied = gpusIgnoreShards;
    }

    void subtractCores(long[] held, boolean samePartition) {
        for (int part = 0; part < 2 * parts.sockets; part++) {
            free[part] = Math.max(0, free[part] - held[part]);
            heldByPartition[part % parts.sockets] += samePartition ? held[part] : 0;
        }
    }

    void subtractDevices(long[] held, boolean sharesForgotten) {
        for (int part = parts.ofUnit(0); part < free.length; part++) {
            free[part] = Math.max(0, free[part] - held[part]);
            knownShared[part] |= held[part] > 0 && !sharesForgotten;
        }
    }

    /** Whether two jobs hold shares of one GPU. */
    boolean shareGpu(long[] one, long[] other) {
        return IntStream.range(0, parts.units.length)
                .anyMatch(unit ->
                        parts.units[unit].gpu() >= 0 && one[parts.ofUnit(unit)] > 0 && other[parts.ofUnit(unit)] > 0);
    }

    /** What has been taken since the node was read. */
    public long[] taken() {
        return taken.clone();
    }

    public int sockets() {
        return parts.sockets;
    }

    public int restrictedPerGpu() {
        return parts.restrictedPerGpu;
    }

    public int ordinaryCores(int socket) {
        return (int) free[socket];
    }

    public int restrictedCores(int socket) {
        return (int) free[parts.restricted(socket)];
    }

    /** The cores that jobs of the demand's partition hold on a socket. */
    public int heldByPartition(int socket) {
        return (int) heldByPartition[socket];
    }

    public void takeCores(int socket, int ordinary, int restricted) {
        taken[socket] += ordinary;
        taken[parts.restricted(socket)] += restricted;
    }

    /** Takes cores in the order of their numbers, for a job whose own are not known or are all. */
    public void takeFirstCores(int count) {
        long left = count;
        for (int step = 0; step < 2 * parts.sockets; step++) {
            taken[step] = Math.min(left, free[step]);
            left -= taken[step];
        }
    }

    /** A GPU serves whole or in shares, and MPS is served by one GPU at a time. */
    private long available(int unit) {
        Parts.Unit one = parts.units[unit];
        if (one.gpu() >= 0 && free[parts.ofUnit(one.gpu())] == 0 && !untied) {
            return 0;
        }
        boolean isMps = one.gpu() >= 0 && one.gres().name().equalsIgnoreCase("mps");
        for (int other = parts.units.length - 1; other >= 0 && parts.units[other].gpu() >= 0; other--) {
            Parts.Unit shares = parts.units[other];
            if (other != unit && free[parts.ofUnit(other)] < shares.gres().count()) {
                boolean ofThisGpu =
                        shares.gpu() == unit && knownShared[parts.ofUnit(other)] && !(gpusIgnoreShards && isPlain(one));
                boolean elsewhere = isMps
                        && shares.entry() == one.entry()
                        && free[parts.ofUnit(unit)] == one.gres().count();
                if (ofThisGpu || elsewhere) {
                    return 0;
                }
            }
        }
        return free[parts.ofUnit(unit)] - taken[parts.ofUnit(unit)];
    }

    /** Older releases keep no record for each GPU unless gres.conf gives it a type or cores. */
    private static boolean isPlain(Parts.Unit gpu) {
        return gpu.socket() == Device.ANY_SOCKET && gpu.gres().type().isEmpty();
    }

    /** Whether some entries are shares that lie on several GPUs, of which a job can have only one's. */
    boolean isScattered(int[] entries) {
        return count(entries, socket -> true, false) < count(entries, socket -> true, true);
    }

    private boolean isOf(int unit, int[] entries) {
        return Arrays.binarySearch(entries, parts.units[unit].entry()) >= 0;
    }

    /** How much of some entries a job could have on the sockets that {@code where} accepts. */
    long count(int[] entries, IntPredicate where, boolean pooled) {
        long count = 0;
        for (int unit = 0; unit < parts.units.length; unit++) {
            if (isOf(unit, entries) && where.test(parts.units[unit].socket())) {
                count = needsOneGpu(unit) && !pooled ? Math.max(count, available(unit)) : count + available(unit);
            }
        }
        return count;
    }

    /** How much of some entries is free on full sockets, and comes after a device that is near a free core. */
    long farAfterNear(int[] entries) {
        long far = 0;
        boolean anyNear = false;
        for (int unit = 0; unit < parts.units.length; unit++) {
            int socket = parts.units[unit].socket();
            long count = isOf(unit, entries) ? available(unit) : 0;
            boolean near = socket == Device.ANY_SOCKET || ordinaryCores(socket) + restrictedCores(socket) > 0;
            far += anyNear && !near ? count : 0;
            anyNear |= near && count > 0;
        }
        return far;
    }

    private boolean needsOneGpu(int unit) {
        return parts.units[unit].gpu() >= 0 && !sharesMaySpanGpus;
    }

    /**
     * Takes devices of some entries, near the cores that were taken as far as it can, and adds them to {@code byEntry}.
     * Each socket first gives its part by its cores; then come the unbound, the rest of those sockets, and the others.
     */
    void takeDevices(int[] entries, long count, long[] byEntry) {
        long cores = Arrays.stream(taken, 0, 2 * parts.sockets).sum();
        boolean shared = IntStream.range(0, parts.units.length)
                .anyMatch(unit -> isOf(unit, entries) && parts.units[unit].gpu() >= 0);
        if (shared && takeFromOneGpu(entries, count, byEntry)) {
            return;
        }
        long left = count;
        for (int socket = 0; socket < parts.sockets && parts.restrictedPerGpu > 0; socket++) {
            long owners = (taken[parts.restricted(socket)] + parts.restrictedPerGpu - 1) / parts.restrictedPerGpu;
            left -= takeOn(socket, entries, Math.min(left, owners), byEntry);
        }
        long toSpread = left;
        for (int socket = 0; socket < parts.sockets && cores > 0 && !shared; socket++) {
            left -= takeOn(socket, entries, toSpread * coresTaken(socket) / cores, byEntry);
        }
        left -= takeOn(Device.ANY_SOCKET, entries, left, byEntry);
        for (int step = 0; step < 2 * parts.sockets; step++) {
            int socket = step % parts.sockets;
            left -= coresTaken(socket) > 0 || step >= parts.sockets ? takeOn(socket, entries, left, byEntry) : 0;
        }
    }

    private long coresTaken(int socket) {
        return taken[socket] + taken[parts.restricted(socket)];
    }

    private boolean takeFromOneGpu(int[] entries, long count, long[] byEntry) {
        Comparator<Integer> nearest = Comparator.comparingInt(unit -> {
            int socket = parts.units[unit].socket();
            return socket == Device.ANY_SOCKET
                    ? parts.sockets
                    : coresTaken(socket) > 0 ? socket : parts.sockets + 1 + socket;
        });
        Optional<Integer> best = IntStream.range(0, parts.units.length)
                .filter(unit -> isOf(unit, entries) && available(unit) >= count)
                .boxed()
                .min(nearest.thenComparingDouble(unit -> leastLoadedFirst
                        ? -available(unit) / (double) parts.units[unit].gres().count()
                        : 0));
        best.ifPresent(unit -> take(unit, count, byEntry));
        return best.isPresent();
    }

    private long takeOn(int socket, int[] entries, long count, long[] byEntry) {
        long left = count;
        for (int unit = 0; unit < parts.units.length && left > 0; unit++) {
            if (parts.units[unit].socket() == socket && isOf(unit, entries)) {
                left -= take(unit, Math.min(left, available(unit)), byEntry);
            }
        }
        return count - left;
    }

    private long take(int unit, long count, long[] byEntry) {
        taken[parts.ofUnit(unit)] += count;
        byEntry[parts.units[unit].entry()] += count;
        return count;
    }

    /** An exclusive job gets the GPUs, or their shares if it asked for those. */
    void takeAllDevices(boolean wantsShares, long[] byEntry) {
        for (int unit = 0; unit < parts.units.length; unit++) {
            Parts.Unit one = parts.units[unit];
            if (wantsShares ? !one.gres().name().equalsIgnoreCase("gpu") : one.gpu() < 0) {
                take(unit, available(unit), byEntry);
            }
        }
    }
}
