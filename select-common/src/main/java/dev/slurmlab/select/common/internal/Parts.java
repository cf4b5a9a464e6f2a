package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.site.Device;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The parts of one kind of node that are told apart: the cores of each socket, ordinary or kept for GPUs, and each device.
 * What is free or held of them is an array in that order. Only nodes where it matters have parts.
 */
public final class Parts {
    /** Past this many devices, shares are not tied to their GPUs. */
    private static final int MOST_SHARED_GPUS = 256;

    /**
     * Devices that are alike.
     *
     * @param entry their place in {@link Node#gres}
     * @param gpu for shares, the unit of their GPU; else -1
     */
    record Unit(int entry, Gres gres, int socket, int gpu) {}

    final int sockets;
    final int restrictedPerGpu;
    final Unit[] units;
    final long[] idle;

    Parts(Node node) {
        sockets = node.sockets();
        restrictedPerGpu = node.restrictedCoresPerGpu();
        units = unitsOf(node).toArray(Unit[]::new);
        idle = new long[2 * sockets + units.length];
        Arrays.fill(idle, 0, sockets, node.cores() / sockets);
        for (int core = 0; core < node.specializedCores(); core++) {
            idle[sockets - 1 - core % sockets]--;
        }
        int unbound = 0;
        for (int unit = 0; unit < units.length; unit++) {
            Unit one = units[unit];
            idle[ofUnit(unit)] = one.gres.count();
            for (long gpu = 0;
                    restrictedPerGpu > 0 && isGpu(one.gres) && gpu < Math.min(one.gres.count(), node.cores());
                    gpu++) {
                int socket = one.socket == Device.ANY_SOCKET ? unbound++ % sockets : one.socket;
                long kept = Math.min(restrictedPerGpu, idle[socket]);
                idle[socket] -= kept;
                idle[restricted(socket)] += kept;
            }
        }
    }

    static boolean matterOn(Node node) {
        return !node.devices().isEmpty()
                || node.restrictedCoresPerGpu() > 0
                || node.gres().stream().anyMatch(Gres::isShared);
    }

    private static boolean isGpu(Gres gres) {
        return gres.name().equalsIgnoreCase("gpu");
    }

    private static List<Unit> unitsOf(Node node) {
        List<Device> devices = node.devices().isEmpty()
                ? node.gres().stream()
                        .map(gres -> new Device(gres, Device.ANY_SOCKET))
                        .toList()
                : node.devices();
        long gpus =
                node.gres().stream().filter(Parts::isGpu).mapToLong(Gres::count).sum();
        boolean shared =
                gpus > 0 && gpus <= MOST_SHARED_GPUS && node.gres().stream().anyMatch(Gres::isShared);
        List<Unit> units = new ArrayList<>();
        for (Device device : devices) {
            Gres gres = device.gres();
            if (shared && isGpu(gres)) {
                Unit single = new Unit(entryOf(gres, node), new Gres(gres.name(), gres.type(), 1), device.socket(), -1);
                units.addAll(Collections.nCopies((int) gres.count(), single));
            } else if (gres.count() > 0 && !(shared && gres.isShared())) {
                units.add(new Unit(entryOf(gres, node), gres, device.socket(), -1));
            }
        }
        node.gres().stream()
                .filter(gres -> shared && gres.isShared())
                .forEach(gres -> addShares(gres, devices, node, units));
        return units;
    }

    /** Gives the GPUs of the shares' type the counts that are listed for them, or else equal ones. */
    private static void addShares(Gres shares, List<Device> devices, Node node, List<Unit> units) {
        int[] all = IntStream.range(0, units.size())
                .filter(unit -> isGpu(units.get(unit).gres))
                .toArray();
        int[] typed = Arrays.stream(all)
                .filter(unit -> units.get(unit).gres.type().equalsIgnoreCase(shares.type()))
                .toArray();
        int[] gpus = typed.length > 0 ? typed : all;
        List<Gres> listed = devices.stream()
                .map(Device::gres)
                .filter(gres -> entryOf(gres, node) == entryOf(shares, node))
                .toList();
        boolean eachListed = listed.size() > 1 && listed.size() <= gpus.length;
        long left = shares.count();
        for (int i = 0; i < gpus.length && left > 0; i++) {
            long count = eachListed ? listed.get(i).count() : left / (gpus.length - i);
            left -= count;
            units.add(new Unit(
                    entryOf(shares, node),
                    new Gres(shares.name(), shares.type(), count),
                    units.get(gpus[i]).socket,
                    gpus[i]));
        }
    }

    private static int entryOf(Gres gres, Node node) {
        return IntStream.range(0, node.gres().size())
                .filter(entry -> node.gres().get(entry).name().equals(gres.name())
                        && node.gres().get(entry).type().equals(gres.type()))
                .findFirst()
                .orElse(-1);
    }

    int restricted(int socket) {
        return sockets + socket;
    }

    int ofUnit(int unit) {
        return 2 * sockets + unit;
    }
}
