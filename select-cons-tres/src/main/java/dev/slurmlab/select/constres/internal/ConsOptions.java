package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.select.common.internal.Consumables;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The settings of the cons selectors, read once and checked. */
final class ConsOptions {
    /** True for cons_tres, false for cons_res. */
    final boolean tres;

    final Release release;
    final boolean oneTaskPerCore;
    final boolean leastLoaded;
    final boolean packsSockets;
    final boolean sharesMaySpanGpus;
    final boolean serialAtEnd;
    final boolean busyNodesFirst;

    /** What will-run's batches widen by, in seconds; with 0 they double. */
    final long batchGrowth;

    private final List<Consumables> byPartition;

    ConsOptions(Site site, boolean tres) {
        this.tres = tres;
        release = site.release();
        Settings settings = site.settings();
        if (!release.has(tres ? Release.Behaviour.CONS_TRES : Release.Behaviour.CONS_RES)) {
            throw new InputException(
                    locate(settings, "SelectType"),
                    "Slurm " + release + " has no " + name(tres),
                    "use " + name(!tres) + ", or set SlurmVersion to "
                            + (tres ? "19.05 or later" : "23.02 or earlier"));
        }
        Settings flags = settings.options(Consumables.KEY);
        oneTaskPerCore = flags.has("CR_ONE_TASK_PER_CORE");
        leastLoaded = flags.has("CR_LLN");
        packsSockets = flags.has("CR_CORE_DEFAULT_DIST_BLOCK");
        sharesMaySpanGpus = flags.has("MULTIPLE_SHARING_GRES_PJ");
        Settings scheduling = settings.options("SchedulerParameters");
        serialAtEnd = scheduling.has("pack_serial_at_end");
        busyNodesFirst = scheduling.has("bf_busy_nodes");
        batchGrowth = scheduling.count("bf_window_linear", 0);
        Consumables global = globalConsumables(settings);
        byPartition = site.cluster().partitions().stream()
                .map(partition -> override(global, partition))
                .toList();
    }

    static Set<String> names() {
        Set<String> names = new TreeSet<>(List.of(
                "SchedulerParameters.pack_serial_at_end",
                "SchedulerParameters.bf_busy_nodes",
                "SchedulerParameters.bf_window_linear",
                "TopologyParam.TopoOptional"));
        // The last only orders tasks within an allocation, which changes no schedule.
        Stream.concat(
                        Consumables.NAMES.stream(),
                        Stream.of("CR_ONE_TASK_PER_CORE", "CR_LLN", "CR_CORE_DEFAULT_DIST_BLOCK", "CR_Pack_Nodes"))
                .forEach(value -> names.add(Consumables.KEY + "." + value));
        return names;
    }

    Consumables consumables(int partition) {
        return byPartition.get(partition);
    }

    private Consumables globalConsumables(Settings settings) {
        Consumables stated = Consumables.of(settings);
        if (stated.unit() != Consumables.Unit.UNSTATED) {
            return stated;
        }
        if (!stated.memory() && release.has(Release.Behaviour.CORE_MEMORY_BY_DEFAULT)) {
            return new Consumables(Consumables.Unit.CORE, true);
        }
        throw new InputException(
                locate(settings, settings.has(Consumables.KEY) ? Consumables.KEY : "SelectType"),
                name(tres) + " in Slurm " + release + " needs SelectTypeParameters to name CPUs, cores or sockets",
                "write SelectTypeParameters=CR_Core_Memory, or CR_CPU, CR_Core or CR_Socket with or without _Memory");
    }

    /** A partition may choose between cores and sockets, if the cluster is scheduled by either. */
    private static Consumables override(Consumables global, Partition partition) {
        Consumables own = Consumables.of(partition.options());
        boolean applies = global.unit() != Consumables.Unit.CPU
                && (own.unit() == Consumables.Unit.CORE || own.unit() == Consumables.Unit.SOCKET);
        return applies ? new Consumables(own.unit(), global.memory()) : global;
    }

    static String name(boolean tres) {
        return tres ? "select/cons_tres" : "select/cons_res";
    }

    private static Location locate(Settings settings, String key) {
        return settings.get(key).map(Setting::location).orElse(Location.NONE);
    }
}
