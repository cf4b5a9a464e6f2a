package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.site.Node;
import dev.slurmlab.select.common.internal.Consumables;

/** How cores turn into offered and charged CPUs on one kind of node, for one way of using its threads. */
final class CoreLayout {
    final int cores;
    final int cpus;
    final long memory;

    /** The CPUs that a job can use of one core. */
    final int threads;

    /** Cores are given in multiples of this: one, or a socket's. */
    final int unitCores;

    final int cpusPerCore;
    private final boolean chargesCores;

    /** The CPUs of each core that count for memory per CPU. */
    private final int memoryThreads;

    /** {@code groupCores} cores offer {@code groupCpus} CPUs. It is several cores when a task must have its own. */
    private final int groupCores;

    private final int groupCpus;

    CoreLayout(Node node, ThreadUse use) {
        cores = node.cores() - node.specializedCores();
        memory = node.usableMemory();
        cpus = node.usableCpus();
        cpusPerCore = node.cpusPerCore();
        chargesCores = use.unit() != Consumables.Unit.CPU;
        unitCores = use.unit() == Consumables.Unit.SOCKET ? Math.max(1, cores / node.sockets()) : 1;
        memoryThreads = use.threadsPerCore() == 0 ? cpusPerCore : Math.min(cpusPerCore, use.threadsPerCore());
        threads = use.tasksPerCore() == 0
                ? memoryThreads
                : (int) Math.min(memoryThreads, (long) use.tasksPerCore() * use.cpusPerTask());
        boolean ownCores = use.tasksPerCore() == 1 && threads > 1 && use.cpusPerTask() > threads;
        groupCores = ownCores ? divideUp(use.cpusPerTask(), threads) : 1;
        groupCpus = ownCores ? use.cpusPerTask() : threads;
    }

    /** The CPUs that some free cores offer. */
    int offer(int freeCores) {
        int whole = unitCores == 1 ? freeCores : freeCores - freeCores % unitCores;
        return (groupCores == 1 ? whole : whole / groupCores) * groupCpus;
    }

    /** The largest offer whose charge stays within memory for {@code affordableCpus}. */
    int offerWithin(long affordableCpus) {
        int affordable = (int) Math.min(affordableCpus, cpus);
        return chargesCores ? offer(memoryThreads == 1 ? affordable : affordable / memoryThreads) : affordable;
    }

    /** The cores that a job occupies to use some CPUs. */
    int coresFor(int usedCpus) {
        if (groupCpus == 1 && unitCores == 1) {
            return usedCpus;
        }
        return divideUp(divideUp(usedCpus, groupCpus) * groupCores, unitCores) * unitCores;
    }

    int chargedCpus(int usedCpus) {
        return chargesCores ? coresFor(usedCpus) * cpusPerCore : usedCpus;
    }

    int cpusForMemory(int usedCpus) {
        return chargesCores ? coresFor(usedCpus) * memoryThreads : usedCpus;
    }

    int allCpusForMemory() {
        return cores * memoryThreads;
    }

    /** Whether a job is charged exactly the CPUs that it uses. */
    boolean isExact() {
        return !chargesCores || (cpusPerCore == 1 && unitCores == 1);
    }

    private static int divideUp(int dividend, int divisor) {
        return (dividend + divisor - 1) / divisor;
    }

    /** All of a demand that a layout depends on. {@code cpusPerTask} matters only with {@code tasksPerCore}. */
    record ThreadUse(Consumables.Unit unit, int threadsPerCore, int tasksPerCore, int cpusPerTask) {}
}
