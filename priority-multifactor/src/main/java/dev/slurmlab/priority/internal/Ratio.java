package dev.slurmlab.priority.internal;

/** Division as the priority formulas use it. */
final class Ratio {
    private Ratio() {}

    /** Zero where the whole is zero. */
    static double of(double part, double whole) {
        return whole == 0 ? 0 : part / whole;
    }
}
