package dev.slurmlab.analysis.sweep;

import java.util.List;
import java.util.Optional;

/** One line of squeue: a task of an array, or those that have not yet been split off. */
record QueuedTasks(
        String array, String timeLimit, String state, boolean hasPriority, String partitions, String reason) {
    /** The reason is last, since it is free text. */
    static final String FORMAT = "job:%F|%l|%T|%Q|%P|%r";

    /** Reasons that a request has whatever else is in the queue, and what to ask for instead. */
    private record Dead(String reasons, String change) {}

    private static final List<Dead> DEAD = List.of(
            new Dead("PartitionTimeLimit|.*MaxWall.*|.*MinutesPerJob.*", "with a shorter --sbatch=--time"),
            new Dead("MaxMemPerLimit|.*MaxMem(ory)?Per(Job|Node)", "with a smaller --sbatch=--mem"),
            new Dead("DependencyNeverSatisfied", "without that --sbatch=--dependency"),
            new Dead("ReservationDeleted", "without that reservation"),
            new Dead("InvalidAccount|AccountNotAllowed|Job's.account.not.*", "with another --sbatch=--account"),
            new Dead("InvalidQOS|QOSNotAllowed|Job's.QOS.not.*|QOSMin.*", "with another --sbatch=--qos"),
            new Dead(
                    "Partition(Config|NodeLimit)|BadConstraints|(QOS|Assoc)Max.*Per(Job|Node).*",
                    "asking for less, or with another --sbatch=--partition"));

    /** Empty for a line that is no job, such as the heading of a cluster. */
    static Optional<QueuedTasks> parse(String line) {
        String[] fields = line.strip().split("\\|", 6);
        if (fields.length < 6 || !fields[0].startsWith("job:")) {
            return Optional.empty();
        }
        String array = fields[0].substring("job:".length());
        return Optional.of(new QueuedTasks(array, fields[1], fields[2], !fields[3].equals("0"), fields[4], fields[5]));
    }

    boolean waits() {
        return state.equals("PENDING") || isParked();
    }

    private boolean isParked() {
        return state.matches("SPECIAL_EXIT|REQUEUE_HOLD|RESV_DEL_HOLD");
    }

    /** Slurm holds a job by taking away its priority, whichever reason it then shows. */
    private boolean isHeld() {
        return isParked() || (waits() && (!hasPriority || reason.matches("(?i).*held.*|JobHold.*")));
    }

    private Optional<Dead> dead() {
        return DEAD.stream()
                .filter(dead -> waits() && reason.matches(dead.reasons))
                .findFirst();
    }

    /** Whether it will not start unless someone acts. With several partitions, a limit may be that of only one. */
    boolean isStuck() {
        return isHeld() || (dead().isPresent() && (!partitions.contains(",") || reason.startsWith("Dependency")));
    }

    /** Whether it shows a reason that is final for one of its several partitions, and perhaps for all. */
    boolean mayBeStuck() {
        return dead().isPresent() && !isStuck();
    }

    /** Whether it only waits for its turn. */
    boolean isInLine() {
        return !isHeld() && reason.matches("None|Priority|Resources|JobArrayTaskLimit|Prolog|Cleaning|");
    }

    String why() {
        return reason.matches("None|") ? state : reason;
    }

    String remedy(String cluster) {
        String clusterOption = cluster.isEmpty() ? "" : "--clusters=" + cluster + " ";
        String cancel = "cancel them with 'scancel " + clusterOption + array + "'";
        String release = "'scontrol " + clusterOption + "release " + array + "'";
        Optional<Dead> dead = dead();
        if (dead.isPresent()) {
            return cancel + ", then repeat the command " + dead.get().change;
        }
        String first = reason.equals("JobHeldAdmin")
                ? "ask an administrator why, and for " + release
                : reason.matches("(?i).*fail.*|JobHoldMaxRequeue")
                        ? "check that the nodes are sound and see the sweep's folder, and release the tasks with "
                                + release
                        : "release them with " + release;
        return first + ", or " + cancel + "; then repeat the command";
    }
}
