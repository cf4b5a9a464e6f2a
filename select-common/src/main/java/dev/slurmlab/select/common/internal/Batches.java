package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;

/** Divides the running jobs into batches. Will-run releases one batch at a time, and then tries a placement. */
public interface Batches {
    /**
     * Begins with the job of rank {@code first}. The caller has no use for the ends of those from rank {@code late} on,
     * so batches that can give no other answer may be left out.
     */
    void begin(long[] candidates, int first, int late);

    /** How many batches there are, counting no further than {@code most}. */
    int countUpTo(int most);

    /** The rank of the last job of a batch that has been counted. */
    int last(int batch);

    /** The answer, which is after now, when a placement on {@code chosen} succeeded after this batch. */
    long start(int batch, NodeMask chosen);

    /** Whether the search begins with every job gone that ends by the caller's trial time. */
    default boolean beginAtTrialTime() {
        return false;
    }
}
