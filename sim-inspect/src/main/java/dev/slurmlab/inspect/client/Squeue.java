package dev.slurmlab.inspect.client;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.inspect.moment.JobView;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.sacct.SacctOptions;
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

/** Slurm's squeue. Its filters are comma-separated lists, empty when not given. */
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

    public final ListOptions list = new ListOptions();
    public String accounts = "";
    public String jobs = "";
    public String licenses = "";
    public String names = "";
    public String nodes = "";
    public String qos = "";
    public String reservations = "";
    public String states = "";
    public String users = "";
    public boolean expandArrays;
    public boolean start;

    public void print(Moment moment, Screen screen) {
        FieldSet<JobView> fields = JobFields.of(moment, screen);
        Format<JobView> format = Format.chosen(list, start ? START : list.longFormat ? LONG : USUAL, fields);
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
        if (list.longFormat && list.header) {
            screen.banner(moment.now());
        }
        format.print(rows, list.header, screen.out());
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
        List<String> wanted = SacctOptions.items(ValueText.or(states, usual).toUpperCase(Locale.ROOT));
        for (String written : SacctOptions.items(states)) {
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
                .and(byAny(
                        list.partitions, job -> SacctOptions.items(job.record().partition())))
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
