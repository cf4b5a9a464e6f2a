package dev.slurmlab.inspect.sacct;

import dev.slurmlab.inspect.printing.TableStyle;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What sacct was asked, as it was typed. A list is comma-separated and may be repeated. */
public final class SacctOptions {
    @Option(
            names = {"-S", "--starttime"},
            paramLabel = "TIME",
            description = "The start of the window.")
    String start = "";

    @Option(
            names = {"-E", "--endtime"},
            paramLabel = "TIME",
            description = "The end of the window.")
    String end = "";

    @Option(
            names = {"-s", "--state"},
            paramLabel = "LIST",
            description = "Jobs in these states during the window, such as PD,R.")
    List<String> states = new ArrayList<>();

    @Option(
            names = {"-j", "--jobs", "--job"},
            paramLabel = "LIST",
            description = "These jobs: 12, 12_3, 12+1.")
    List<String> jobs = new ArrayList<>();

    @Option(
            names = {"-u", "--user", "--uid", "--users"},
            paramLabel = "LIST",
            description = "Jobs of these users.")
    List<String> users = new ArrayList<>();

    @Option(
            names = {"-g", "--group", "--gid"},
            paramLabel = "LIST",
            description = "Jobs of these groups.")
    List<String> groups = new ArrayList<>();

    @Option(
            names = {"-A", "--accounts", "--account"},
            paramLabel = "LIST",
            description = "Jobs under these accounts.")
    List<String> accounts = new ArrayList<>();

    @Option(
            names = {"-x", "--associations"},
            paramLabel = "LIST",
            description = "Jobs under these association ids.")
    List<String> associations = new ArrayList<>();

    @Option(
            names = {"-M", "--clusters", "--cluster"},
            paramLabel = "LIST",
            description = "Jobs on these clusters.")
    List<String> clusters = new ArrayList<>();

    @Option(
            names = {"-r", "--partition"},
            paramLabel = "LIST",
            description = "Jobs in these partitions.")
    List<String> partitions = new ArrayList<>();

    @Option(
            names = {"-q", "--qos"},
            paramLabel = "LIST",
            description = "Jobs with these QOS.")
    List<String> qos = new ArrayList<>();

    @Option(
            names = {"-N", "--nodelist"},
            paramLabel = "NODES",
            description = "Jobs that ran on any of these nodes.")
    String nodes = "";

    @Option(names = "--name", paramLabel = "LIST", description = "Jobs with these names.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-i", "--nnodes"},
            paramLabel = "MIN[-MAX]",
            description = "Jobs that ran on this many nodes.")
    String nodeCount = "";

    @Option(
            names = {"-I", "--ncpus"},
            paramLabel = "MIN[-MAX]",
            description = "Jobs that ran on this many CPUs.")
    String cpuCount = "";

    @Option(
            names = {"-k", "--timelimit-min"},
            paramLabel = "TIME",
            description = "Jobs with this time limit, or with -K at least this.")
    String timeLimitMin = "";

    @Option(
            names = {"-K", "--timelimit-max"},
            paramLabel = "TIME",
            description = "Jobs with at most this time limit.")
    String timeLimitMax = "";

    @Option(
            names = {"-C", "--constraints"},
            paramLabel = "LIST",
            description = "Jobs that asked for all these features.")
    List<String> constraints = new ArrayList<>();

    @Option(
            names = {"-R", "--reason"},
            paramLabel = "LIST",
            description = "Jobs that last waited for these reasons.")
    List<String> reasons = new ArrayList<>();

    @Option(
            names = {"-F", "--flags"},
            paramLabel = "LIST",
            description = "Jobs with any of these flags, such as SchedBackfill.")
    List<String> flags = new ArrayList<>();

    @Option(
            names = {"-W", "--wckeys"},
            paramLabel = "LIST",
            description = "Jobs with these wckeys.")
    List<String> wckeys = new ArrayList<>();

    @Option(
            names = {"-a", "--allusers", "-L", "--allclusters"},
            description = "All users and clusters, as without it.")
    boolean everyone;

    @Option(
            names = {"-X", "--allocations"},
            description = "Leave out job steps.")
    boolean allocationsOnly;

    @Option(
            names = {"-D", "--duplicates"},
            description = "Every run of a requeued job, not only the latest.")
    boolean duplicates;

    @Option(
            names = {"-T", "--truncate"},
            description = "Clip times to the window.")
    boolean truncate;

    @Option(
            names = {"-c", "--completion"},
            description = "Only runs that have ended, as in the completion log.")
    boolean completion;

    @Option(
            names = {"-o", "--format", "--fields"},
            paramLabel = "LIST",
            description = "The fields, such as JobID,JobName%%30.")
    List<String> format = new ArrayList<>();

    @Option(
            names = {"-b", "--brief"},
            description = "JobID, State and ExitCode.")
    boolean brief;

    @Option(
            names = {"-l", "--long"},
            description = "Slurm's long list of fields.")
    boolean longFormat;

    @Option(
            names = {"-e", "--helpformat"},
            description = "List the fields.")
    public boolean listFields;

    @Option(
            names = {"-n", "--noheader"},
            description = "Leave out the header.")
    boolean noHeader;

    @Option(
            names = {"-p", "--parsable"},
            description = "End every field with a delimiter.")
    boolean parsable;

    @Option(
            names = {"-P", "--parsable2"},
            description = "Put a delimiter between fields.")
    boolean parsable2;

    @Option(names = "--delimiter", paramLabel = "TEXT", description = "Use this instead of |.")
    String delimiter = "|";

    @Option(names = "--units", paramLabel = "KMGTP", description = "Write sizes in this unit.")
    String units = "";

    @Option(names = "--noconvert", description = "Write sizes in megabytes.")
    boolean noConvert;

    @Option(names = "--json", description = "Write JSON.")
    boolean json;

    TableStyle.Style style() {
        return new TableStyle.Style(!noHeader, parsable || parsable2, !parsable2, delimiter);
    }
}
