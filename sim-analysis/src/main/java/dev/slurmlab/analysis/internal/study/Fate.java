package dev.slurmlab.analysis.internal.study;

import java.util.regex.Pattern;

/** Whether a job did its work in one run, and why not. */
record Fate(Kind kind, String cause) {
    static final Fate RAN = new Fate(Kind.RAN, "");

    /** For a job that did not start in a run of which only the figures were kept. */
    static final Fate UNRECORDED = new Fate(Kind.BLOCKED, "not started, for a reason that was not recorded");

    private static final Pattern BY_CHANCE =
            Pattern.compile("Submit|MaxJobCount|Dependency|DEADLINE|Grp\\w*(?:Minutes|Wall)|not recorded");

    /** The order is stored. */
    enum Kind {
        /** It did its work, or had none to do. */
        RAN,
        /** It started, and was ended before its work was done. */
        KILLED,
        /** It was waiting or suspended when the run stopped, or when its user gave up. */
        LATE,
        /** It was refused, or could never start. */
        BLOCKED,
        /** It was still at work when the run stopped. */
        RUNNING
    }

    /** Whether timing alone can bring a job to this, as it can to a limit on submissions or a budget. */
    boolean canBeChance() {
        return kind != Kind.BLOCKED || BY_CHANCE.matcher(cause).find();
    }

    boolean isSetback() {
        return kind != Kind.RAN && kind != Kind.RUNNING;
    }
}
