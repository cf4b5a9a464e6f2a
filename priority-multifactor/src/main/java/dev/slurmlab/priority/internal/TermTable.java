package dev.slurmlab.priority.internal;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.TresWeight;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The terms of each entry's priority, side by side in one array so that a refresh reads one cache line for each. */
final class TermTable {
    private static final int AGE_FACTOR = 0;
    private static final int FAIR_SHARE_FACTOR = 1;
    private static final int ASSOCIATION = 2;
    private static final int JOB_SIZE = 3;
    private static final int PARTITION = 4;
    private static final int QOS = 5;
    private static final int TRES = 6;
    /** Nice, less any site factor. */
    private static final int NICE = 7;

    private static final int WIDTH = 8;

    private final PriorityConfig config;
    private final StaticFactors factors;
    private @Nullable QueueEntry[] owners = new QueueEntry[0];
    private int[] associations = new int[0];
    private double[] terms = new double[0];
    private boolean[] placed = new boolean[0];

    TermTable(PriorityConfig config, StaticFactors factors) {
        this.config = config;
        this.factors = factors;
    }

    boolean describes(Site site) {
        return factors.describe(site);
    }

    @SuppressWarnings("ReferenceEquality") // Slots are used again, and an entry is a live object.
    boolean has(QueueEntry entry) {
        int slot = entry.slot();
        return slot < owners.length && owners[slot] == entry;
    }

    /** Works out the terms that stay the same while the job waits. */
    void put(QueueEntry entry) {
        int slot = entry.slot();
        if (slot >= owners.length) {
            owners = Arrays.copyOf(owners, Math.max(64, 2 * slot));
            associations = Arrays.copyOf(associations, owners.length);
            placed = Arrays.copyOf(placed, owners.length);
            terms = Arrays.copyOf(terms, owners.length * WIDTH);
        }
        owners[slot] = entry;
        placed[slot] = false;
        associations[slot] = entry.job().association();
        int row = slot * WIDTH;
        terms[row + ASSOCIATION] = config.assocWeight * factors.association(entry.job());
        putSize(entry, entry.requestedTres().get(Tres.CPU));
        terms[row + PARTITION] = config.partitionWeight * factors.partition(entry);
        terms[row + QOS] = config.qosWeight * factors.qos(entry.job());
        terms[row + TRES] = 0;
        for (int i = 0; i < config.tresWeights.size(); i++) {
            terms[row + TRES] += config.tresWeights.get(i).weight() * factors.tres(entry, i);
        }
        terms[row + NICE] = entry.job().request().nice();
    }

    /** Lets go of an entry, whose slot may stay unused for long. */
    void remove(QueueEntry entry) {
        if (has(entry)) {
            owners[entry.slot()] = null;
        }
    }

    /** Counts an entry that is in the table as having so many CPUs. */
    private void putSize(QueueEntry entry, long cpus) {
        terms[entry.slot() * WIDTH + JOB_SIZE] = config.jobSizeWeight == 0 ? 0 : factors.jobSize(entry, (double) cpus);
    }

    /** Once select/linear has tested a job, its size goes by the whole nodes that it would get. */
    void countAsPlaced(QueueEntry entry) {
        if (!placed[entry.slot()]) {
            putSize(entry, factors.wholeNodeCpus(entry));
            placed[entry.slot()] = true;
        }
    }

    /** Notes the site factor of an entry that is in the table. */
    void putSiteFactor(QueueEntry entry, long points) {
        terms[entry.slot() * WIDTH + NICE] = (double) entry.job().request().nice() - (double) points;
    }

    /** All but its age that makes up the priority of an entry that is in the table. */
    Object steadyTerms(QueueEntry entry) {
        int row = entry.slot() * WIDTH;
        double[] steady = Arrays.copyOfRange(terms, row, row + WIDTH);
        steady[AGE_FACTOR] = entry.partitionIndex();
        steady[FAIR_SHARE_FACTOR] = config.fairShareWeight > 0 ? associations[entry.slot()] : -1;
        return DoubleBuffer.wrap(steady);
    }

    /** The association of an entry that is in the table. */
    int association(int slot) {
        return associations[slot];
    }

    /** Adds up the priority of an entry that is in the table, in Slurm's order, and truncates it once. */
    long sum(int slot, double ageFactor, double fairShareFactor) {
        int row = slot * WIDTH;
        terms[row + AGE_FACTOR] = ageFactor;
        terms[row + FAIR_SHARE_FACTOR] = fairShareFactor;
        double sum = config.ageWeight * ageFactor
                + terms[row + ASSOCIATION]
                + config.fairShareWeight * fairShareFactor
                + config.jobSizeWeight * terms[row + JOB_SIZE]
                + terms[row + PARTITION]
                + terms[row + QOS]
                + terms[row + TRES]
                - terms[row + NICE];
        return Math.max(1, Math.min(PriorityPolicy.MAX_PRIORITY, (long) sum));
    }

    /** The terms of the latest {@link #sum} for an entry. */
    List<PriorityTerm> terms(QueueEntry entry) {
        int row = entry.slot() * WIDTH;
        List<PriorityTerm> list = new ArrayList<>();
        list.add(new PriorityTerm("age", config.ageWeight, terms[row + AGE_FACTOR]));
        list.add(new PriorityTerm("assoc", config.assocWeight, factors.association(entry.job())));
        list.add(new PriorityTerm("fairshare", config.fairShareWeight, terms[row + FAIR_SHARE_FACTOR]));
        list.add(new PriorityTerm("jobsize", config.jobSizeWeight, terms[row + JOB_SIZE]));
        list.add(new PriorityTerm("partition", config.partitionWeight, factors.partition(entry)));
        list.add(new PriorityTerm("qos", config.qosWeight, factors.qos(entry.job())));
        for (int i = 0; i < config.tresWeights.size(); i++) {
            TresWeight tres = config.tresWeights.get(i);
            list.add(new PriorityTerm("tres/" + tres.name(), tres.weight(), factors.tres(entry, i)));
        }
        double nice = entry.job().request().nice();
        list.add(new PriorityTerm("site", 1, nice - terms[row + NICE]));
        list.add(new PriorityTerm("nice", -1, nice));
        return list;
    }
}
