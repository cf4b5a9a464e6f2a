package dev.slurmlab.select.common.internal;

/** Divides the running jobs into the batches after each of which will-run tries a placement. */
public interface Batches {
    /**
     * Plans the batches of the jobs from rank {@code first} on, and returns their number. It may leave out those that
     * can only give an answer after {@code giveUpAfter}.
     */
    int plan(long[] candidates, int first, long giveUpAfter);

    /** The rank of the last job of a batch. */
    int last(int batch);

    /** The answer, which is after now, when a placement on {@code chosen} succeeded after this batch. */
    long start(int batch, long[] chosen);

    /** Whether the search begins with every job gone that ends by the caller's trial time. */
    default boolean beginAtTrialTime() {
        return false;
    }
}
