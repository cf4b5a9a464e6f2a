package dev.slurmlab.inspect.predict;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** The other ways in which a user could submit a job: a shorter limit, and each other QOS, account and partition. */
final class Alternatives {
    /** A request, or the components of one, and the option that made it. */
    record Choice(String change, List<JobRequest> components) {}

    private final Site site;
    private final List<JobRequest> asked;
    private final JobRecord accepted;
    private final List<Choice> choices = new ArrayList<>();

    private Alternatives(Site site, List<JobRequest> asked, JobRecord accepted) {
        this.site = site;
        this.asked = asked;
        this.accepted = accepted;
    }

    /** Those that the controller would take and could run. {@code accepted} shows the defaults that the job gets. */
    static List<Choice> of(RunInputs inputs, List<JobRequest> asked, JobRecord accepted) {
        Alternatives all = new Alternatives(inputs.site(), asked, accepted);
        all.addShorterLimits();
        all.addQos();
        all.addAccounts();
        all.addPartitions();
        try (Simulation idle = inputs.simulation().warnings(Warnings.IGNORE).build()) {
            return all.choices.stream()
                    .filter(choice -> choice.components().stream()
                            .allMatch(part -> idle.whyNever(part).isEmpty()))
                    .toList();
        }
    }

    private void addShorterLimits() {
        long limit = accepted.timeLimit();
        LongStream shorter =
                limit >= Durations.UNLIMITED ? LongStream.of(86_400, 3600) : LongStream.of(limit / 2, limit / 4);
        shorter.map(Durations::roundUpToMinute)
                .filter(less -> less > 0 && less < limit && less >= asked.get(0).timeMin())
                .distinct()
                .forEach(less -> add("--time=" + Durations.format(less), request -> request.timeLimit(less)));
    }

    private void addQos() {
        Set<String> open = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        int[] parents = site.accounts().parents();
        List<Association> associations = site.accounts().associations();
        for (int i = 0; i < associations.size(); i++) {
            if (isUsers(associations.get(i)) && associations.get(i).account().equalsIgnoreCase(accepted.account())) {
                open.addAll(qosOf(i, parents));
            }
        }
        open.remove(accepted.qos());
        open.forEach(name -> add("--qos=" + name, request -> request.qos(name)));
    }

    /** An association's list replaces its parent's, or edits it with + and -. */
    private Set<String> qosOf(int index, int[] parents) {
        Set<String> names = parents[index] < 0 ? new TreeSet<>(Set.of(Qos.NORMAL)) : qosOf(parents[index], parents);
        List<String> own = site.accounts().associations().get(index).qos();
        if (own.stream().anyMatch(name -> !name.startsWith("+") && !name.startsWith("-"))) {
            names.clear();
        }
        for (String name : own) {
            if (name.startsWith("-")) {
                names.remove(name.substring(1));
            } else {
                names.add(name.startsWith("+") ? name.substring(1) : name);
            }
        }
        return names;
    }

    private void addAccounts() {
        site.accounts().associations().stream()
                .filter(this::isUsers)
                .map(Association::account)
                .filter(name -> !name.equalsIgnoreCase(accepted.account()))
                .distinct()
                .forEach(name -> add("--account=" + name, request -> request.account(name)));
    }

    private void addPartitions() {
        site.cluster().partitions().stream()
                .map(Partition::name)
                .filter(name -> !name.equals(accepted.partition()))
                .forEach(name -> add("--partition=" + name, request -> request.partitions(List.of(name))));
    }

    private boolean isUsers(Association association) {
        return association.user().equalsIgnoreCase(accepted.user());
    }

    private void add(String change, UnaryOperator<JobRequest.Builder> edit) {
        choices.add(new Choice(
                change,
                asked.stream().map(part -> edit.apply(part.toBuilder()).build()).toList()));
    }
}
