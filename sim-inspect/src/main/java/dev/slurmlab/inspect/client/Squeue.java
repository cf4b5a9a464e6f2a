package dev.slurmlab.inspect.client;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.inspect.moment.JobView;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.printing.Commas;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Slurm's squeue, with its options. */
public final class Squeue {
    private static final String USUAL = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
    private static final String LONG = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";
    private static final String START = "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";
    private static final String LIVE_STATES = "PD,R,S,CG";

    /** Slurm's further states, which scripts name and no job here ever has. */
    private static final List<String> OTHER_STATES =
            List.of(("COMPLETING CG CONFIGURING CF RESV_DEL_HOLD RD REQUEUE_FED RF"
                            + " REQUEUE_HOLD RH SIGNALING SI SPECIAL_EXIT SE STAGE_OUT SO STOPPED ST")
                    .split(" "));

    @Mixin
    private final ListOptions list = new ListOptions();

    @Option(
            names = {"-O", "--Format"},
            paramLabel = "LIST",
            description = "Columns by name, such as JobID:10,Reason.")
    private String namedFormat = "";

    @Option(
            names = {"-t", "--states", "--state"},
            paramLabel = "LIST",
            description = "Only these states, or all.")
    private String states = "";

    @Option(
            names = {"-j", "--jobs", "--job"},
            paramLabel = "LIST",
            description = "Only these jobs.")
    private String jobs = "";

    @Option(
            names = {"-u", "--user", "--users"},
            paramLabel = "LIST",
            description = "Only these users.")
    private String users = "";

    @Option(
            names = {"-A", "--account", "--accounts"},
            paramLabel = "LIST",
            description = "Only these accounts.")
    private String accounts = "";

    @Option(
            names = {"-q", "--qos"},
            paramLabel = "LIST",
            description = "Only these QOS.")
    private String qos = "";

    @Option(
            names = {"-n", "--name"},
            paramLabel = "LIST",
            description = "Only jobs of these names.")
    private String names = "";

    @Option(
            names = {"-w", "--nodelist", "--nodes"},
            paramLabel = "HOSTS",
            description = "Only jobs on these nodes.")
    private String nodes = "";

    @Option(
            names = {"-R", "--reservation"},
            paramLabel = "LIST",
            description = "Only jobs in these reservations.")
    private String reservations = "";

    @Option(
            names = {"-L", "--licenses"},
            paramLabel = "LIST",
            description = "Only jobs that ask for these licences.")
    private String licenses = "";

    @Option(
            names = {"-r", "--array"},
            description = "Show each array task on its own line.")
    private boolean expandArrays;

    @Option(names = "--start", description = "Show when and where pending jobs are expected to start.")
    private boolean start;

    @Option(
            names = {"-a", "--all"},
            description = "Include hidden partitions, as is always done.")
    boolean all;

    /** Takes the default format from SQUEUE_FORMAT, which the snapshots of a run must not. */
    public Squeue withEnvironment() {
        list.useFormatOf("SQUEUE_FORMAT", namedFormat);
        return this;
    }

    public void print(Moment moment, Screen screen) {
        FieldSet<JobView> fields = JobFields.of(moment, screen);
        Format<JobView> format = list.layout(namedFormat, start ? START : list.longFormat ? LONG : USUAL, fields);
        Comparator<JobView> order = fields.order(ValueText.or(list.sort, start ? "S" : "P,t,-p"));
        List<JobView> known = moment.jobs();
        JobSelection ids = new JobSelection("squeue", jobs);
        ids.requireKnown(known);
        List<JobView> rows = known.stream()
                .filter(inState().and(passesFilters()))
                .flatMap(job -> ids.select(job).stream())
                .flatMap(this::expanded)
                .sorted(order)
                .toList();
        if (list.longFormat && !list.noHeader) {
            screen.banner(moment.now());
        }
        format.print(rows, !list.noHeader, screen.out());
    }

    private Stream<JobView> expanded(JobView job) {
        return expandArrays
                        && job.record().displayId().contains("[")
                        && job.tasks().findAny().isPresent()
                ? job.tasks().mapToObj(task -> job.narrowed(List.of(task)))
                : Stream.of(job);
    }

    private Predicate<JobView> inState() {
        String usual = start ? "PD" : LIVE_STATES;
        List<String> wanted = Commas.items(ValueText.or(states, usual).toUpperCase(Locale.ROOT));
        for (String written : Commas.items(states)) {
            String state = written.toUpperCase(Locale.ROOT);
            if (!state.equals("ALL") && JobState.parse(state).isEmpty() && !OTHER_STATES.contains(state)) {
                throw new InputException(
                        "squeue: error: Invalid job state specified: " + written,
                        "use all, or states such as PENDING, RUNNING, SUSPENDED, COMPLETING, COMPLETED or PD, R, S");
            }
        }
        return job -> wanted.contains("ALL") || wanted.contains(job.state()) || wanted.contains(job.stateCode());
    }

    private Predicate<JobView> passesFilters() {
        Predicate<JobRecord> owner = ListOptions.owners(users);
        Set<String> hosts = new HashSet<>(nodes.isEmpty() ? List.of() : HostList.expand(nodes));
        return by(accounts.toLowerCase(Locale.ROOT), job -> job.account().toLowerCase(Locale.ROOT))
                .and(by(names, JobRecord::name))
                .and(by(qos, JobRecord::qos))
                .and(by(reservations, JobRecord::reservation))
                .and(job -> owner.test(job.record()))
                .and(byAny(list.partitions, job -> Commas.items(job.record().partition())))
                .and(byAny(
                        licenses,
                        job -> JobRequest.parseLicenses(job.request().licenses())
                                .keySet()))
                .and(job -> hosts.isEmpty() || runsOn(job.record(), hosts));
    }

    private static boolean runsOn(JobRecord job, Set<String> hosts) {
        return !job.nodeList().isEmpty() && !Collections.disjoint(hosts, HostList.expand(job.nodeList()));
    }

    private static Predicate<JobView> by(String list, Function<JobRecord, String> value) {
        Predicate<String> passes = ListOptions.filter(list);
        return job -> passes.test(value.apply(job.record()));
    }

    private static Predicate<JobView> byAny(String list, Function<JobView, Collection<String>> values) {
        Predicate<String> passes = ListOptions.filter(list);
        return job -> list.isEmpty() || values.apply(job).stream().anyMatch(passes);
    }
}
