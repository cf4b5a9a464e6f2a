package dev.slurmlab.engine.internal.time;

/** How much work a run does beyond what its schedule needs. Neither choice may change that schedule. */
public final class Effort {
    /** No shortcut is taken, so that the shortcuts can be checked. */
    public boolean exhaustive;

    /** Pending reasons, start estimates and the statistics of cycles are kept up to date. */
    public boolean diagnostics;

    /** A plugin may answer differently through time alone, so no pass is known to repeat the last. */
    public boolean timeMatters;

    /** The scheduler has asked for the run to pause after this cycle. */
    public boolean pauseWanted;

    /** Whether every pass is run, and to its end. */
    public boolean passesInFull() {
        return exhaustive || diagnostics;
    }
}
