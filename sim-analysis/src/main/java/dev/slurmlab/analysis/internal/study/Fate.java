package dev.slurmlab.analysis.internal.study;

/** Whether a job did its work in one run, and why not. */
record Fate(Kind kind, String cause) {
    static final Fate RAN = new Fate(Kind.RAN, "");

    /** The order is stored. */
    enum Kind {
        /** It did its work, or had none to do. */
        RAN,
        /** It started, and was ended before its work was done. */
        KILLED,
        /** It was still waiting when the run stopped, or when its user gave up. */
        LATE,
        /** It was refused, or could never start. */
        BLOCKED,
        /** It was still at work when the run stopped. */
        RUNNING
    }

    boolean isSetback() {
        return kind != Kind.RAN && kind != Kind.RUNNING;
    }
}
