package dev.slurmlab.analysis.sweep;

import java.util.List;
import java.util.regex.Pattern;

/** The remedy for what a Slurm client says when it fails. */
final class SlurmRefusals {
    private record Rule(Pattern message, String remedy) {
        Rule(String message, String remedy) {
            this(Pattern.compile(message, Pattern.CASE_INSENSITIVE), remedy);
        }
    }

    private static final String FEWER_TASKS = "give --tasks N with a smaller N, so that each task does several runs";

    private static final List<Rule> ANY_CLIENT = List.of(
            new Rule(
                    "No cluster '|invalid entry for --cluster|can't be reached now|problem talking to the database",
                    "check the cluster's name with 'sacctmgr show clusters'; naming a cluster needs slurmdbd"),
            new Rule(
                    "Unable to contact|timed out|connect failure|Zero Bytes",
                    "repeat the command when 'scontrol ping' finds the controller; it will not submit a second array"));

    /** The first that matches counts: a limit's own name comes with the general words on policy. */
    private static final List<Rule> SBATCH = List.of(
            new Rule(
                    "(unrecognized|invalid) option|is ambiguous|(requires|allow) an argument|script is empty",
                    "give each option of sbatch, with its value, a --sbatch of its own, as in --sbatch=--time=60 --sbatch=--mem=4G"),
            new Rule(
                    "(Max|Grp)SubmitJob",
                    "each task counts as a submitted job, even under a throttle: give --tasks N, where N is at most"
                            + " the limit less the jobs that already count against it"),
            new Rule("job array|temporarily un|MaxJobCount", FEWER_TASKS),
            new Rule(
                    "MaxWall|Minutes|Requested time limit|Time limit specification|--time",
                    "give a time limit that the partition and QOS allow, such as --sbatch=--time=60"),
            new Rule(
                    "QOSMin",
                    "the QOS is for larger jobs than a task of one core: choose another --sbatch=--qos or"
                            + " --sbatch=--partition"),
            new Rule(
                    "(Max|Grp)Mem|Memory (specification|required)|--mem",
                    "give an amount of memory that the partition and QOS allow, such as --sbatch=--mem=4G"),
            new Rule(
                    "(QOS|Assoc)(Max|Grp)|PerAccount|node configuration|More processors|Node count|generic resource"
                            + "|feature specification",
                    "a task needs one core of any node: ask for less in --sbatch and the SBATCH_ variables, or choose"
                            + " another --sbatch=--partition"),
            new Rule(
                    "accounting/QOS policy",
                    "if the limit is on submitted jobs, " + FEWER_TASKS
                            + "; otherwise lower --sbatch=--time or --sbatch=--mem"),
            new Rule(
                    "Invalid account",
                    "give --sbatch=--account=NAME, with an account of yours that the partition allows; 'sshare -U' lists yours"),
            new Rule(
                    "Invalid qos",
                    "give --sbatch=--qos=NAME, with a QOS that your account has and the partition allows"),
            new Rule(
                    "invalid partition|No partition specified|partition not available|use this partition",
                    "give --sbatch=--partition=NAME, with a partition that is open to you; 'sinfo -s' lists them"),
            new Rule("reservation", "correct or leave out --sbatch=--reservation and SBATCH_RESERVATION"),
            new Rule("dependency", "correct or leave out --sbatch=--dependency"));

    private SlurmRefusals() {}

    static String remedy(String program, String message) {
        boolean submits = program.equals("sbatch");
        for (List<Rule> rules : submits ? List.of(ANY_CLIENT, SBATCH) : List.of(ANY_CLIENT)) {
            for (Rule rule : rules) {
                if (rule.message.matcher(message).find()) {
                    return rule.remedy;
                }
            }
        }
        return submits
                ? "give what the site requires with --sbatch, such as --sbatch=--partition=short, and repeat the command"
                : "repeat the command on a host where " + program + " works";
    }
}
