package dev.slurmlab.api.plugin;

import dev.slurmlab.api.site.Node;

/**
 * What is free on each node, now or in a supposed future. Amounts are those charged, and never negative; a suspended
 * job keeps its memory and GRES. Do not keep one beyond the call that gave it to you.
 */
public interface Occupancy {
    int freeCpus(int node);

    /** In MB. */
    long freeMemory(int node);

    /** Of the entry {@code kind} of that node's {@link Node#gres}. */
    long freeGres(int node, int kind);

    /** How many jobs hold CPUs on the node. */
    int jobs(int node);
}
