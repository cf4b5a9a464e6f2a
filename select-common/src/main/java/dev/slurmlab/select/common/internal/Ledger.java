package dev.slurmlab.select.common.internal;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Job;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What running jobs hold on each node. A node's jobs are kept in {@link ReleaseOrder}, so that its state after any
 * number of releases can be read off without changing or copying anything.
 */
final class Ledger {
    /** A job takes this many numbers in a node's flat array, which keeps the hot loop free of pointers. */
    static final int STRIDE = 5;

    static final int KEY = 0;
    static final int CORES = 1;
    static final int MEMORY = 2;

    /** The job's slot in the high half, and the node's position in its allocation in the low half. */
    static final int JOB_REF = 3;

    /** What it holds of the node's first GRES, which on most nodes is the only one. */
    static final int FIRST_GRES = 4;

    // A node's part of lastRead: a span of keys over which it stays the same, and what is free during that span.
    private static final int VALID_FROM = 0;
    private static final int VALID_UNTIL = 1;
    static final int FREE_CORES = 2;
    static final int FREE_MEMORY = 3;

    private static final long[] NO_JOBS = {};
    private static final int LOGGED = 128;
    private static final long WRITTEN = -1;

    private final Machine machine;
    private @Nullable Holding[] bySlot = new Holding[64];
    private long starts;

    final ReleaseOrder releaseOrder = new ReleaseOrder();
    private final long[][] jobs;

    /**
     * For a node that one job fills and whose array is not yet written, that job as in {@link #JOB_REF}; else
     * {@link #WRITTEN}. Most nodes of large jobs are never looked at, so their arrays are written only when they are.
     */
    private final long[] soleJobs;

    /** The length of the used part of each node's array of jobs. */
    final int[] filled;

    /** For each node, the last answer of {@link #freeAt}: a backfill cycle keeps asking about the same times. */
    final long[] lastRead;

    final int[] usedCores;
    final long[] usedMemory;

    /** The nodes without jobs, those with jobs and a free core, and those with a job that has no cores there, as if suspended. */
    final NodeMask idle;

    final NodeMask open;
    final NodeMask withCoreless;

    /** For each node, the key of the job whose end leaves it idle, and of that whose end leaves it a free core. */
    final Thresholds idleFrom;

    final Thresholds openFrom;

    /** Rises with every change; each word and each node notes the last that touched it. */
    long version = 1;

    final long[] wordVersions;
    final long[] nodeVersions;
    /** The keys and nodes of the latest changes, by version. */
    private final long[] changedKeys = new long[LOGGED];

    private final SparseMask[] changedNodes = new SparseMask[LOGGED];

    /** The jobs that have their blocks to themselves. */
    final Set<Holding> blockOwners = new LinkedHashSet<>();

    long freeCores;
    int nodesWithCoreless;
    int sharingJobs;
    int mostJobsPerNode;

    Ledger(Machine machine) {
        this.machine = machine;
        int size = machine.size();
        jobs = new long[size][];
        Arrays.fill(jobs, NO_JOBS);
        soleJobs = new long[size];
        Arrays.fill(soleJobs, WRITTEN);
        filled = new int[size];
        lastRead = new long[size * STRIDE];
        usedCores = new int[size];
        usedMemory = new long[size];
        idle = NodeMask.all(size);
        open = new NodeMask(size);
        withCoreless = new NodeMask(size);
        idleFrom = new Thresholds(machine);
        openFrom = new Thresholds(machine);
        wordVersions = new long[machine.words];
        nodeVersions = new long[size];
        for (int cores : machine.cores) {
            freeCores += cores;
        }
    }

    void add(Job job, Claim claim) {
        if (job.slot() >= bySlot.length) {
            bySlot = Arrays.copyOf(bySlot, 2 * job.slot());
        }
        Holding holding = new Holding(job, claim, starts++);
        bySlot[job.slot()] = holding;
        enter(holding);
        if (holding.ownsBlocks()) {
            blockOwners.add(holding);
        }
    }

    void remove(Job job) {
        if (!blockOwners.isEmpty()) {
            blockOwners.remove(holdingOf(job));
        }
        leave(holdingOf(job));
        bySlot[job.slot()] = null;
    }

    void setSuspended(Job job, boolean suspended) {
        Holding holding = holdingOf(job);
        leave(holding);
        holding.setSuspended(suspended);
        enter(holding);
    }

    Holding holdingOf(Job job) {
        return requireNonNull(bySlot[job.slot()]);
    }

    Holding holdingOf(long jobRef) {
        return requireNonNull(bySlot[(int) (jobRef >>> 32)]);
    }

    /** A node's array of jobs. */
    long[] jobsOn(int node) {
        writeSoleJob(node);
        return jobs[node];
    }

    private void writeSoleJob(int node) {
        long jobRef = soleJobs[node];
        if (jobRef != WRITTEN) {
            soleJobs[node] = WRITTEN;
            filled[node] = 0;
            write(node, holdingOf(jobRef), (int) jobRef);
        }
    }

    /** What the job at a place in a node's array holds of one of the node's GRES. */
    long gresOf(long[] row, int at, int entry) {
        return entry == 0
                ? row[at + FIRST_GRES]
                : holdingOf(row[at + JOB_REF]).allocation.gres((int) row[at + JOB_REF], entry);
    }

    /** True only if these nodes, once the jobs up to {@code upTo} have ended, are as in an earlier version. */
    boolean isUnchanged(long[] nodes, long upTo, long earlier) {
        if (version - earlier > LOGGED) {
            return false;
        }
        for (long change = earlier + 1; change <= version; change++) {
            int at = (int) (change % LOGGED);
            if (changedKeys[at] > upTo && changedNodes[at].intersects(nodes)) {
                return false;
            }
        }
        return true;
    }

    /** The key of the last job up to {@code upTo} that is on any of these nodes. */
    long lastKeyOn(long[] nodes, long upTo) {
        long last = ReleaseOrder.NOTHING_RELEASED;
        for (int word = 0; word < nodes.length; word++) {
            for (long bits = nodes[word]; bits != 0; bits &= bits - 1) {
                last = Math.max(last, lastRead[freeAt(Bits.lowest(word, bits), upTo) + VALID_FROM]);
            }
        }
        return last;
    }

    /** Where {@link #lastRead} tells what a node has free once the jobs up to {@code upTo} have ended. */
    int freeAt(int node, long upTo) {
        int place = node * STRIDE;
        if (upTo < lastRead[place + VALID_FROM] || upTo >= lastRead[place + VALID_UNTIL]) {
            readAt(node, upTo, place);
        }
        return place;
    }

    private void readAt(int node, long upTo, int place) {
        long[] row = jobsOn(node);
        long cores = machine.cores[node];
        long memory = machine.memory[node];
        long until = Long.MAX_VALUE;
        int at = filled[node] - STRIDE;
        for (; at >= 0 && row[at + KEY] > upTo; at -= STRIDE) {
            cores -= row[at + CORES];
            memory -= row[at + MEMORY];
            until = row[at + KEY];
        }
        lastRead[place + VALID_FROM] = at < 0 ? ReleaseOrder.NOTHING_RELEASED : row[at + KEY];
        lastRead[place + VALID_UNTIL] = until;
        lastRead[place + FREE_CORES] = Math.max(0, cores);
        lastRead[place + FREE_MEMORY] = Math.max(0, memory);
    }

    private void enter(Holding holding) {
        releaseOrder.add(holding);
        count(holding, 1);
        Allocation allocation = holding.allocation;

        for (int position = 0; position < allocation.size(); position++) {
            int node = allocation.node(position);
            int cores = holding.cores(position);
            if (filled[node] == 0 && cores == machine.cores[node] && cores > 0) {
                fill(node, jobRef(holding, position), holding.key, cores, allocation.memory(position));
            } else {
                writeSoleJob(node);
                write(node, holding, position);
                use(node, cores, allocation.memory(position));
            }
        }
        mostJobsPerNode = Math.max(mostJobsPerNode, 1);
    }

    private static long jobRef(Holding holding, int position) {
        return (long) holding.job.slot() << 32 | position;
    }

    private void write(int node, Holding holding, int position) {
        int at = makeRoom(node, holding.key);
        long[] row = jobs[node];
        row[at + KEY] = holding.key;
        row[at + CORES] = holding.cores(position);
        row[at + MEMORY] = holding.allocation.memory(position);
        row[at + JOB_REF] = jobRef(holding, position);
        row[at + FIRST_GRES] = holding.allocation.gres(position, 0);
    }

    /** Gives an idle node to one job; or, with {@link #WRITTEN} and zeros, makes such a node idle again. */
    private void fill(int node, long jobRef, long key, int cores, long memory) {
        soleJobs[node] = jobRef;
        filled[node] = cores == 0 ? 0 : STRIDE;
        freeCores += usedCores[node] - cores;
        usedCores[node] = cores;
        usedMemory[node] = memory;
        // Flips the node's bit, from idle to busy or back.
        idle.words()[node >>> 6] ^= 1L << node;
        changed(node, key, key);
    }

    private void changed(int node, long idleKey, long openKey) {
        idleFrom.set(node, idleKey);
        openFrom.set(node, openKey);
        lastRead[node * STRIDE + VALID_UNTIL] = ReleaseOrder.NOTHING_RELEASED;
        wordVersions[node >>> 6] = version;
        nodeVersions[node] = version;
    }

    private void leave(Holding holding) {
        releaseOrder.remove(holding);
        count(holding, -1);
        int slot = holding.job.slot();
        for (int position = 0; position < holding.allocation.size(); position++) {
            int node = holding.allocation.node(position);
            if (soleJobs[node] != WRITTEN) {
                fill(node, WRITTEN, ReleaseOrder.NOTHING_RELEASED, 0, 0);
                continue;
            }
            long[] row = jobs[node];
            int at = 0;
            while (row[at + JOB_REF] >>> 32 != slot) {
                at += STRIDE;
            }
            filled[node] -= STRIDE;
            if (at < filled[node]) {
                System.arraycopy(row, at + STRIDE, row, at, filled[node] - at);
            }
            use(node, -holding.cores(position), -holding.allocation.memory(position));
        }
    }

    private void count(Holding holding, int change) {
        version++;
        changedKeys[(int) (version % LOGGED)] = holding.key;
        changedNodes[(int) (version % LOGGED)] = holding.nodes;

        sharingJobs += holding.claim.sharing == Sharing.SHARES ? change : 0;
    }

    private int makeRoom(int node, long key) {
        int end = filled[node];
        if (end == jobs[node].length) {
            jobs[node] = Arrays.copyOf(jobs[node], Math.max(STRIDE, 2 * end));
        }
        long[] row = jobs[node];
        int at = end;
        while (at > 0 && row[at - STRIDE + KEY] > key) {
            at -= STRIDE;
        }
        if (at < end) {
            System.arraycopy(row, at, row, at + STRIDE, end - at);
        }
        filled[node] = end + STRIDE;
        mostJobsPerNode = Math.max(mostJobsPerNode, end / STRIDE + 1);
        return at;
    }

    /** Counts a change of a node's jobs, and brings all that follows from them up to date. */
    private void use(int node, int cores, long memory) {
        int capacity = machine.cores[node];
        freeCores -= Math.max(0, capacity - usedCores[node]);
        usedCores[node] += cores;
        usedMemory[node] += memory;
        freeCores += Math.max(0, capacity - usedCores[node]);

        long[] row = jobs[node];
        int end = filled[node];
        long opens = ReleaseOrder.NOTHING_RELEASED;
        long used = usedCores[node];
        for (int at = 0; at < end && used >= capacity; at += STRIDE) {
            used -= row[at + CORES];
            opens = row[at + KEY];
        }
        idle.set(node, end == 0);
        open.set(node, end > 0 && usedCores[node] < capacity);
        changed(node, end == 0 ? ReleaseOrder.NOTHING_RELEASED : row[end - STRIDE + KEY], opens);
        if (cores == 0 && withCoreless.contains(node) != hasCorelessJob(node)) {
            withCoreless.set(node, !withCoreless.contains(node));
            nodesWithCoreless += withCoreless.contains(node) ? 1 : -1;
        }
    }

    private boolean hasCorelessJob(int node) {
        for (int at = 0; at < filled[node]; at += STRIDE) {
            if (jobs[node][at + CORES] == 0) {
                return true;
            }
        }
        return false;
    }
}
