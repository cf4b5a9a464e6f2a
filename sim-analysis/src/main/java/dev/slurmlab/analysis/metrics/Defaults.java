package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Completes requests with the account, partition and QOS that a site gives those that name none. */
public final class Defaults {
    /** Stands for {@code --mem=0}, which asks for all of a node's memory. */
    private static final long ALL_MEMORY = 1L << 40;

    private final String partition;
    private final Map<String, String> accountOfUser = new HashMap<>();
    private final Map<String, String> qosOfMember = new HashMap<>();

    public Defaults(Site site) {
        partition = site.cluster().partitions().stream()
                .filter(Partition::isDefault)
                .map(Partition::name)
                .collect(Collectors.joining(","));
        Accounts accounts = site.accounts();
        accounts.users().stream()
                .filter(user -> !user.defaultAccount().isEmpty())
                .forEach(user -> accountOfUser.put(user.name(), user.defaultAccount()));
        int[] parents = accounts.parents();
        String[] named = new String[parents.length];
        String[] onlyAllowed = new String[parents.length];
        for (int i = 0; i < parents.length; i++) {
            Association one = accounts.associations().get(i);
            named[i] = one.defaultQos().isEmpty() && i > 0 ? named[parents[i]] : one.defaultQos();
            boolean single = one.qos().size() == 1 && !one.qos().get(0).matches("[-+].*");
            onlyAllowed[i] =
                    single ? one.qos().get(0) : one.qos().isEmpty() && i > 0 ? onlyAllowed[parents[i]] : Qos.NORMAL;
            accountOfUser.putIfAbsent(one.user(), one.account());
            qosOfMember.putIfAbsent(
                    Entitlements.member(one.account(), one.user()), named[i].isEmpty() ? onlyAllowed[i] : named[i]);
        }
    }

    /** The partitions that a request names, or else the default one. */
    public List<String> partitions(JobRequest request) {
        return request.partitions().isEmpty() && !partition.isEmpty() ? List.of(partition) : request.partitions();
    }

    /** One component of a submission, counted from 0. */
    public Asked complete(Submission job, int component, String week) {
        return complete(component == 0 ? job.request() : job.components().get(component - 1), week);
    }

    public Asked complete(JobRequest request, String week) {
        String account = (request.account().isEmpty()
                        ? accountOfUser.getOrDefault(request.user(), "")
                        : request.account())
                .toLowerCase(Locale.ROOT);
        String qos = request.qos().isEmpty()
                ? qosOfMember.getOrDefault(Entitlements.member(account, request.user()), Qos.NORMAL)
                : request.qos();
        long cpus = RequestSize.cpus(request);
        long nodes = RequestSize.nodes(request);
        long gpus = RequestSize.gpus(request);
        long perNode = request.memoryPerNode().orElse(-1);
        long memory = perNode >= 0
                ? nodes * (perNode == 0 ? ALL_MEMORY : perNode)
                : Math.max(cpus * request.memoryPerCpu(), gpus * request.memoryPerGpu());
        return new Asked(
                request.user(),
                account,
                String.join(",", partitions(request)),
                qos.toLowerCase(Locale.ROOT),
                !request.qos().isEmpty(),
                request.name(),
                request.constraint(),
                cpus,
                nodes,
                gpus,
                gpus == 0 ? "" : gpuTypes(request),
                memory,
                request.timeLimit(),
                week);
    }

    private static String gpuTypes(JobRequest request) {
        return Stream.of(request.gresPerNode(), request.gresPerJob(), request.gresPerTask(), request.gresPerSocket())
                .flatMap(List::stream)
                .filter(gres -> gres.name().equals("gpu"))
                .map(gres -> gres.type().toLowerCase(Locale.ROOT))
                .distinct()
                .collect(Collectors.joining(","));
    }
}
