package dev.slurmlab.engine.internal.accounts;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Limit;

/** Slurm's names for the reasons that limits give, irregular as they are. */
final class LimitReasons {
    private LimitReasons() {}

    static String of(Limit limit, String tres, boolean onQos) {
        String level = onQos ? "QOS" : "Assoc";
        String name = spell(tres, onQos);
        // The older reasons, for CPUs and nodes, end in "Limit".
        String ending = tres.equals(Tres.CPU) ? "Limit" : "";
        String nodeEnding = tres.equals(Tres.NODE) ? "Limit" : ending;
        String capitals = tres.equals(Tres.CPU) ? "CPU" : name;
        return switch (limit) {
            case GRP_JOBS -> level + "GrpJobsLimit";
            case GRP_SUBMIT_JOBS -> level + "GrpSubmitJobsLimit";
            case GRP_WALL -> level + "GrpWallLimit";
            case MAX_JOBS_PER_USER -> onQos ? "QOSMaxJobsPerUserLimit" : "AssocMaxJobsLimit";
            case MAX_SUBMIT_JOBS_PER_USER -> onQos ? "QOSMaxSubmitJobPerUserLimit" : "AssocMaxSubmitJobLimit";
            case MAX_WALL -> level + "MaxWallDurationPerJobLimit";
            case GRP_TRES -> level + "Grp" + (tres.equals(Tres.MEM) ? "MemLimit" : name + nodeEnding);
            case GRP_TRES_MINS -> level + "Grp" + capitals + "Minutes" + ending;
            case GRP_TRES_RUN_MINS -> level + "Grp" + capitals + "RunMinutes" + ending;
            case MAX_TRES_PER_JOB -> level + "Max" + name + "PerJob" + nodeEnding;
            case MAX_TRES_MINS_PER_JOB -> level + "Max" + name + "MinutesPerJob" + ending;
            case MAX_TRES_PER_NODE -> level + "Max" + name + "PerNode";
            case MAX_TRES_PER_USER -> "QOSMax" + name + "PerUser" + nodeEnding;
            case MAX_TRES_PER_ACCOUNT -> "Max" + name + "PerAccount";
            case MAX_TRES_RUN_MINS_PER_USER -> "Max" + name + "RunMinsPerUser";
            case MAX_TRES_RUN_MINS_PER_ACCOUNT -> "Max" + name + "RunMinsPerAccount";
            case MIN_TRES_PER_JOB -> "QOSMin" + name + (tres.equals(Tres.CPU) ? "NotSatisfied" : "");
            default -> limit.slurmName();
        };
    }

    private static String spell(String tres, boolean onQos) {
        return switch (tres.contains("/") ? tres.substring(0, tres.indexOf('/')) : tres) {
            case Tres.CPU -> "Cpu";
            case Tres.MEM -> onQos ? "Memory" : "Mem";
            case Tres.NODE -> "Node";
            case Tres.BILLING -> "Billing";
            case "energy" -> "Energy";
            case "gres" -> "GRES";
            case "license" -> "License";
            case "bb" -> "BB";
            default -> "Unknown";
        };
    }
}
