package dev.slurmlab.api.plugin;

/**
 * Chooses nodes for jobs, as Slurm's {@code SelectType} does. The shortest is
 * {@code demand -> context.fitter(demand, rule)}; a fast one keeps its own state through the callbacks.
 *
 * <p>The engine deals with features, reservations, node states, completing nodes and other users' nodes, by narrowing
 * the candidates. It checks every allocation, and ends the run if one is impossible.
 */
@FunctionalInterface
public interface NodeSelector {
    /** Works out whatever depends only on the demand. It is called once for each distinct demand among live jobs. */
    Fitter prepare(Demand demand);

    /** Whether it prefers light nodes itself. If not, the engine offers the lightest nodes first, then adds heavier. */
    default boolean weighsNodes() {
        return false;
    }

    /** Whether every job gets whole nodes, whatever it asks for. */
    default boolean allocatesWholeNodes() {
        return false;
    }

    /** Whether it understands GRES per job, task and socket, and CPUs and memory per GPU. If not, they are refused. */
    default boolean supportsGpuOptions() {
        return false;
    }

    /** The job now holds {@link Job#allocation}. Its CPUs may overlap those of victims that it suspends. */
    default void allocated(Job job) {}

    /** The job holds nothing any more. If it was suspended, {@link #resumed} was called first. */
    default void released(Job job) {}

    /** An administrator suspended the job: others may use its CPUs, but not its memory or GRES. */
    default void suspended(Job job) {}

    /** The job has its {@link Job#countedCpus} back. Others may have them too if it shares them, has whole nodes or is ending. */
    default void resumed(Job job) {}
}
